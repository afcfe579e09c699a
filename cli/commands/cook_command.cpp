#include <algorithm>
#include <map>

#include "cli/batch/cook_batch.h"
#include "cli/batch/jobs.h"
#include "cli/commands/commands.h"
#include "cli/console/usage_error.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "formats/pack/io/pack_file.h"
#include "importers/registry.h"

namespace kiln {
namespace {

bool any_setting(const Setting&) {
    return true;
}

Json batch_json(const BatchResult& batch, const std::vector<std::string>& outputs, const Console& console) {
    Json assets = Json::array();
    for (const AssetReport& report : batch.reports) {
        assets.push(Json::object({{"name", report.name},
                                  {"source", report.source},
                                  {"type", pack::to_string(report.type)},
                                  {"status", report.status == AssetReport::Status::cooked ? "cooked" : "failed"}}));
    }
    return Json::object({{"ok", !batch.failed},
                         {"outputs", Json::array_of(outputs)},
                         {"assets", std::move(assets)},
                         {"skipped", Json::array_of(batch.skipped)},
                         {"diagnostics", console.reported_json()}});
}

std::string describe_skipped(const std::vector<std::string>& paths) {
    std::map<std::string, std::size_t> counts;
    for (const std::string& path : paths) ++counts[file_extension(path)];
    std::vector<std::string> kinds;
    for (const auto& [extension, count] : counts) {
        kinds.push_back(fmt::format("{} {}", count, extension.empty() ? "with no extension" : extension));
    }
    return fmt::format("skipped {} that kiln does not cook: {}", counted(paths.size(), "file"), join(kinds, ", "));
}

std::string describe_pack_written(const BatchResult& batch, const std::string& output, std::uint64_t size) {
    const auto count = [&](pack::AssetType type) {
        return static_cast<std::uint64_t>(std::ranges::count_if(batch.reports, [&](const AssetReport& report) {
            return report.type == type && report.status != AssetReport::Status::failed;
        }));
    };
    return fmt::format("{}: {}, {}, {}", output, counted(count(pack::AssetType::model), "model"),
                       counted(count(pack::AssetType::texture), "texture"), readable_size(size));
}

ExitStatus run_cook(const Arguments& arguments, Console& console) {
    const std::string output = arguments.required("output");
    if (find_model_format(output) || has_image_extension(output)) {
        throw UsageError("'{}' is named like a source, and cook writes a pack; name it NAME.kpak", output);
    }
    std::vector<Rule> rule_list;
    for (const std::string& text : arguments.all("set")) rule_list.push_back(parse_rule(text));
    RuleBook rules(read_assignments(arguments, any_setting), std::move(rule_list));
    const bool strict = arguments.flag("strict");

    Workspace workspace;
    BatchResult batch;
    JobOutcome planning;
    run_guarded(planning, "", strict, [&] {
        FileSource files(workspace.tree);
        const SourceFilter filter{arguments.all("include"), arguments.all("exclude")};
        FoundSources found = find_sources(files, arguments.positionals, filter, planning.diagnostics);
        std::erase(found.ignored, normal_path(output));
        batch = cook_batch(workspace, found, rules, strict, console);
        if (batch.reports.empty() && !planning.diagnostics.has(Severity::error)) {
            fail({}, "no-sources", "found no model or image to cook in '{}'", join(arguments.positionals, "', '"));
        }
        if (!batch.failed) rules.warn_about_unused_rules(planning.diagnostics);
    });
    console.report(planning.diagnostics);
    batch.failed |= planning.failed;

    std::vector<std::string> outputs;
    std::string summary = fmt::format("{} was not written", output);
    if (!batch.failed || (arguments.flag("keep-going") && !batch.assets.empty())) {
        JobOutcome writing;
        run_guarded(writing, output, false, [&] {
            const pack::LinkedPack linked = pack::link(std::move(batch.assets));
            pack::write_pack(output, linked);
            outputs.push_back(output);
            summary = describe_pack_written(batch, output, linked.header.file_size);
        });
        console.report(writing.diagnostics);
        batch.failed |= writing.failed;
    } else if (!batch.assets.empty()) {
        summary += "; --keep-going writes the assets that did cook";
    }

    if (arguments.flag("json")) {
        console.print_json(batch_json(batch, outputs, console));
    } else {
        if (!batch.skipped.empty()) console.summary(describe_skipped(batch.skipped));
        const auto errors = std::ranges::count(console.reported(), Severity::error, &Diagnostic::severity);
        console.summary(errors == 0 ? summary : fmt::format("{}; {}", counted(errors, "error"), summary));
    }
    return batch.failed ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace

Command cook_command() {
    Command command{
        .name = "cook",
        .summary = "Cook models and images, or folders of them, into one pack",
        .usages = {"SOURCE... -o OUT.kpak [OPTIONS]"},
        .options =
            {
                {"output", "FILE", "The pack to write", 'o'},
                {"include", "GLOB", "Cook only the sources whose names match; repeatable"},
                {"exclude", "GLOB", "Leave out the sources whose names match; repeatable"},
                {"set", "GLOB:KEY=VALUE",
                 "Give the assets that match any setting below; repeatable, and the last wins"},
                {"keep-going", "", "If some sources fail, still write the rest, and exit with 1"},
                {"strict", "", "Treat warnings, such as a missing texture, as errors"},
                {"json", "", "Print the result as JSON, also on failure"},
                {"no-cache", "", "Neither read nor write the cache"},
            },
        .examples =
            {
                {"Cook a model and the textures that it names", "kiln cook barn.obj -o barn.kpak"},
                {"Cook a folder, without its drafts, and fail on any warning",
                 "kiln cook art/ --exclude 'drafts/**' --strict -o game.kpak"},
                {"Shrink just the props, which were modelled in centimetres",
                 "kiln cook art/ --set 'props/**:scale=0.01' -o game.kpak"},
            },
        .run = run_cook,
    };
    for (Option& option : setting_options(any_setting)) command.options.push_back(std::move(option));
    return command;
}

}  // namespace kiln
