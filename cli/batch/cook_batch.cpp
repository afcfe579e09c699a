#include "cli/batch/cook_batch.h"

#include <algorithm>
#include <atomic>

#include "cli/batch/texture_plan.h"
#include "formats/base/parallel.h"
#include "formats/base/paths.h"
#include "importers/registry.h"

namespace kiln {
namespace {

std::string asset_name(const Source& source, std::string_view suffix) {
    return suffix.empty() ? source.name : fmt::format("{}#{}", source.name, suffix);
}

class Batch {
public:
    Batch(Workspace& workspace, const FoundSources& found, RuleBook& rules, bool strict, Console& console)
        : workspace_(workspace), found_(found), rules_(rules), strict_(strict), console_(console), textures_(rules) {}

    BatchResult run() {
        for (const ModelTier tier : {ModelTier::assembly, ModelTier::model, ModelTier::accessory}) cook_tier(tier);
        for (const Source& source : found_.sources) {
            if (source.kind != Source::Kind::image) continue;
            if (source.named_directly || !textures_.is_used(source.path)) textures_.add_source(source);
        }
        cook_textures();
        for (const std::string& path : found_.ignored) {
            if (!was_read(path)) result_.skipped.push_back(path);
        }
        std::ranges::sort(result_.skipped);
        std::ranges::stable_sort(result_.reports, {}, &AssetReport::name);
        return std::move(result_);
    }

private:
    bool was_read(const std::string& path) const { return files_read_.contains(absolute_path(path)); }

    // Results come back, and their messages go out, in the order of the jobs.
    template <class Job, class RunJob, class NameOf>
    auto run_jobs(const std::vector<Job>& jobs, RunJob run_job, NameOf name_of) {
        std::vector<decltype(run_job(workspace_, jobs[0], strict_))> results(jobs.size());
        jobs_known_ += jobs.size();
        parallel_for_each(jobs.size(), [&](std::size_t i) {
            console_.progress(++jobs_started_, jobs_known_, name_of(jobs[i]));
            results[i] = run_job(workspace_, jobs[i], strict_);
        });
        for (const auto& each : results) {
            console_.report(each.outcome.diagnostics);
            result_.failed |= each.outcome.failed;
            for (const auto& [question, answer] : each.outcome.observations) {
                if (question.kind == Question::Kind::contents) files_read_.insert(absolute_path(question.path));
            }
        }
        return results;
    }

    void cook_tier(ModelTier tier) {
        std::vector<ModelJob> jobs;
        for (const Source& source : found_.sources) {
            if (source.kind != Source::Kind::model || find_model_format(source.path)->tier != tier) continue;
            if (source.named_directly || !was_read(source.path))
                jobs.push_back({source, rules_.for_source(source.name)});
        }
        while (!jobs.empty()) jobs = cook_models(jobs);
    }

    // Returns jobs for the other models that these files turned out to declare.
    std::vector<ModelJob> cook_models(const std::vector<ModelJob>& jobs) {
        const auto name_of = [](const ModelJob& job) { return asset_name(job.source, job.settings.import.model); };
        std::vector<ModelResult> results = run_jobs(jobs, run_model_job, name_of);
        std::vector<ModelJob> further;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const Source& source = jobs[i].source;
            for (const std::string& model : results[i].other_models) {
                further.push_back({source, rules_.for_source(asset_name(source, model))});
                further.back().settings.import.model = model;
            }
            if (results[i].outcome.failed) {
                result_.reports.push_back(
                    {name_of(jobs[i]), source.path, pack::AssetType::model, AssetReport::Status::failed});
                continue;
            }
            for (ModelResult::Piece& piece : results[i].pieces) add_model(jobs[i], std::move(piece));
        }
        return further;
    }

    void add_model(const ModelJob& job, ModelResult::Piece piece) {
        const std::string name = asset_name(job.source, piece.suffix);
        if (!model_names_.insert(name).second) {
            console_.report({Severity::error,
                             {job.source.path},
                             "duplicate-name",
                             fmt::format("two models would both be the asset '{}'; rename one", name)});
            result_.failed = true;
            return;
        }
        std::vector<std::size_t>& uses = texture_jobs_by_model_.emplace_back();
        for (const TextureRequest& request : piece.cooked.textures)
            uses.push_back(textures_.add_use(job, name, request));
        result_.reports.push_back({name, job.source.path, pack::AssetType::model});
        result_.assets.push_back({name, std::move(piece.cooked.asset)});
    }

    void cook_textures() {
        std::vector<TextureJob> jobs = textures_.finish(model_names_);
        std::vector<bool> needed(jobs.size());
        for (std::size_t model = 0; model < texture_jobs_by_model_.size(); ++model) {
            for (const std::size_t texture : texture_jobs_by_model_[model]) {
                result_.assets[model].references.push_back(jobs[texture].name);
                needed[texture] = true;
            }
        }
        std::vector<TextureResult> results =
            run_jobs(jobs, run_texture_job, [](const TextureJob& job) { return job.name; });
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const bool failed = results[i].outcome.failed;
            result_.reports.push_back({jobs[i].name, jobs[i].source, pack::AssetType::texture,
                                       failed ? AssetReport::Status::failed : AssetReport::Status::cooked});
            if (failed && !needed[i]) continue;
            if (failed) {
                jobs[i].request.image = missing_image(jobs[i].name);
                results[i] = run_texture_job(workspace_, {.request = jobs[i].request}, false);
            }
            result_.assets.push_back({jobs[i].name, std::move(results[i].asset)});
        }
    }

    Workspace& workspace_;
    const FoundSources& found_;
    RuleBook& rules_;
    bool strict_;
    Console& console_;

    TexturePlan textures_;
    std::vector<std::vector<std::size_t>> texture_jobs_by_model_;  // parallel to the models in result_.assets
    std::set<std::string> model_names_;
    std::set<std::string> files_read_;
    std::atomic<std::size_t> jobs_started_ = 0;
    std::size_t jobs_known_ = 0;
    BatchResult result_;
};

}  // namespace

BatchResult cook_batch(Workspace& workspace, const FoundSources& found, RuleBook& rules, bool strict,
                       Console& console) {
    return Batch(workspace, found, rules, strict, console).run();
}

}  // namespace kiln
