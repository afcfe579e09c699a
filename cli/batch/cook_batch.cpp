#include "cli/batch/cook_batch.h"

#include <algorithm>
#include <atomic>

#include "cli/batch/texture_plan.h"
#include "formats/base/parallel.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/idtech/game/declaration_index.h"
#include "importers/idtech/game/game_roots.h"
#include "importers/registry.h"

namespace kiln {
namespace {

std::string asset_name(const Source& source, std::string_view suffix) {
    return suffix.empty() ? source.name : fmt::format("{}#{}", source.name, suffix);
}

std::string name_of_job(const ModelJob& job) {
    return asset_name(job.source, job.suffix);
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
        result_.skipped = std::move(without_models_);
        result_.skipped.insert(result_.skipped.end(), found_.ignored.begin(), found_.ignored.end());
        std::erase_if(result_.skipped, [&](const std::string& path) { return was_read(path); });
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
                if (question.kind != Question::Kind::declaration || answer == Hash{}) continue;
                for (const std::string& script : scripts_answering(workspace_.imports, question)) {
                    files_read_.insert(absolute_path(script));
                }
            }
        }
        return results;
    }

    ModelJob make_job(const Source& source, const std::string& suffix = {}) {
        ModelJob job{source, rules_.for_source(asset_name(source, suffix)), suffix};
        ImportOptions& options = job.settings.import;
        options.found_in_folder =
            !source.named_directly && (!idtech::is_game_archive(source.base) || !source.companions.empty());
        options.roots.insert(options.roots.end(), source.companions.begin(), source.companions.end());
        return job;
    }

    void cook_tier(ModelTier tier) {
        std::vector<ModelJob> jobs;
        std::vector<ModelJob> to_list;
        for (const Source& source : found_.sources) {
            if (source.kind != Source::Kind::model) continue;
            const ModelFormat& format = *find_model_format(source.path);
            if (format.tier != tier || (!source.named_directly && was_read(source.path))) continue;
            (format.list ? to_list : jobs).push_back(make_job(source));
        }
        const std::vector<ListingResult> listings = run_jobs(to_list, run_listing_job, name_of_job);
        for (std::size_t i = 0; i < to_list.size(); ++i) {
            if (listings[i].outcome.failed) {
                result_.reports.push_back({name_of_job(to_list[i]), to_list[i].source.path, pack::AssetType::model,
                                           AssetReport::Status::failed});
            } else {
                add_listed_jobs(to_list[i], listings[i].models, jobs);
            }
        }
        cook_models(jobs);
    }

    // Each model gets a job of its own, so that one bad declaration does not cost the others.
    void add_listed_jobs(const ModelJob& whole, std::span<const ListedModel> models, std::vector<ModelJob>& jobs) {
        const Source& source = whole.source;
        const std::string& chosen = whole.settings.import.model;
        const std::size_t jobs_before = jobs.size();
        for (const ListedModel& model : models) {
            const bool usable = model.use == ListedModel::Use::own ||
                                (model.use == ListedModel::Use::overridden && source.named_directly);
            if (!usable || (!chosen.empty() && !equal_ignoring_case(model.name, chosen))) continue;
            jobs.push_back(make_job(source, models.size() > 1 ? model.name : ""));
            jobs.back().settings.import.model = model.name;
        }
        if (jobs.size() != jobs_before) return;
        // The importer has the last word on a file that the user named: it finds something to cook, or says why not.
        if (source.named_directly) {
            jobs.push_back(whole);
        } else {
            without_models_.push_back(source.path);
        }
    }

    void cook_models(const std::vector<ModelJob>& jobs) {
        std::vector<ModelResult> results = run_jobs(jobs, run_model_job, name_of_job);
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const Source& source = jobs[i].source;
            if (results[i].outcome.failed) {
                result_.reports.push_back(
                    {name_of_job(jobs[i]), source.path, pack::AssetType::model, AssetReport::Status::failed});
                continue;
            }
            for (ModelResult::Piece& piece : results[i].pieces) add_model(jobs[i], std::move(piece));
        }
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
    std::vector<std::string> without_models_;  // files of a model format that turned out to give none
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
