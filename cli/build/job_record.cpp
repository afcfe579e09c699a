#include "cli/build/job_record.h"

#include <algorithm>

#include "formats/base/glob.h"
#include "formats/base/name_folding.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"

namespace kiln {
namespace {

// The level from which the question leads down towards the anchor, or 0 if it does not.
std::uint32_t level_of_descent(const Anchor& anchor, const Question& question) {
    if (!question.path.starts_with('/') || question.kind == Question::Kind::contents) return 0;
    const std::vector<std::string>& lineage = anchor.lineage();
    std::string from = question.path;
    std::string_view way = question.name;
    const bool is_lookup = question.kind == Question::Kind::file || question.kind == Question::Kind::folder;
    for (; is_lookup && way.starts_with("../"); way.remove_prefix(3)) from = parent_folder(from);
    const std::uint32_t level = anchor.level_of(from);
    if (level == 0 || from != lineage[level]) return 0;
    const std::string_view below = file_name(lineage[level - 1]);
    if (is_lookup) return fold_name(way.substr(0, way.find('/'))) == fold_name(below) ? level : 0;
    if (question.kind == Question::Kind::listing) return matches_glob(question.name, below) ? level : 0;
    return level;  // a script may lie anywhere below, and what is asked for may be the source's own path from there
}

std::map<std::string_view, std::string_view> items_of(std::string_view description) {
    std::map<std::string_view, std::string_view> items;
    for (const std::string_view item : split(description, '\0')) {
        const std::size_t equals = item.find('=');
        if (equals != std::string_view::npos) items.emplace(item.substr(0, equals), item.substr(equals + 1));
    }
    return items;
}

}  // namespace

JobRecord make_record(const Anchor& anchor, std::string description, const Observations& observations,
                      const Diagnostics& diagnostics) {
    JobRecord record{.description = std::move(description), .diagnostics = anchor.portable(diagnostics, observations)};
    const auto top = static_cast<std::uint32_t>(anchor.lineage().size() - 1);
    std::uint32_t named_levels = 0;
    for (const auto& [question, answer] : observations) {
        record.answers.emplace_back(Question{question.kind, anchor.portable(question.path), question.name}, answer);
        named_levels = std::max(named_levels, level_of_descent(anchor, question));
        const bool at_top = question.path == "/" || (top > 0 && question.path == anchor.lineage()[top - 1]);
        if (at_top) record.searched_levels = std::max(top, 1U);
    }
    record.folder_names = folder_names_at(anchor, named_levels);
    return record;
}

std::vector<std::string> folder_names_at(const Anchor& anchor, std::size_t count) {
    std::vector<std::string> names;
    for (std::size_t level = 0; level < std::min(count, anchor.lineage().size()); ++level) {
        names.emplace_back(file_name(anchor.lineage()[level]));
    }
    return names;
}

std::vector<std::pair<Question, Hash>> conditions_at(const Anchor& anchor, const JobRecord& record) {
    const std::vector<std::string>& lineage = anchor.lineage();
    const std::uint32_t top = record.searched_levels;
    std::vector<std::pair<Question, Hash>> conditions;
    conditions.reserve(record.answers.size());
    for (const auto& [portable, answer] : record.answers) {
        const Question question{portable.kind, anchor.absolute(portable.path), portable.name};
        conditions.emplace_back(question, answer);
        if (top == 0 || top + 1 >= lineage.size() || question.name == ".") continue;
        // What was asked of the two highest folders would now be asked of each folder above them as well.
        const bool was_root = question.path == lineage[top];
        if (!was_root && question.path != lineage[top - 1]) continue;
        for (std::size_t level = was_root ? top + 1 : top; level + (was_root ? 0 : 1) < lineage.size(); ++level) {
            conditions.emplace_back(Question{question.kind, lineage[level], question.name}, Hash{});
        }
    }
    return conditions;
}

Question question_about_line(std::string path, std::uint32_t line) {
    return {Question::Kind::contents, std::move(path), std::to_string(line)};
}

std::string describe_change(const Anchor& anchor, const Question& question, const Hash& before, const Hash& now) {
    const std::string path = anchor.spelled(anchor.portable(question.path));
    const std::string_view event = before == Hash{} ? "appeared" : now == Hash{} ? "is gone" : "changed";
    switch (question.kind) {
        case Question::Kind::contents:
            if (is_about_line(question)) return fmt::format("line {} of '{}' {}", question.name, path, event);
            return fmt::format("'{}' {}", path, event);
        case Question::Kind::file:
        case Question::Kind::folder: return fmt::format("'{}' {}", join_path(path, question.name), event);
        case Question::Kind::listing: return fmt::format("the files like '{}' in '{}' changed", question.name, path);
        case Question::Kind::declaration: break;
    }
    return fmt::format("the declaration '{}' in '{}' {}", question.name, path, event);
}

std::string describe_change(std::string_view before, std::string_view now) {
    std::map<std::string_view, std::string_view> old_items = items_of(before);
    std::vector<std::string> changes;
    for (const auto& [name, value] : items_of(now)) {
        const std::string_view old_value = old_items[name];
        if (value == old_value) continue;
        // A name with a space in it is a phrase, and its value means nothing to the user.
        changes.push_back(name.find(' ') != std::string_view::npos
                              ? fmt::format("{} changed", name)
                              : fmt::format("the setting {} changed from '{}' to '{}'", name, old_value, value));
    }
    return join(changes, "; ");
}

}  // namespace kiln
