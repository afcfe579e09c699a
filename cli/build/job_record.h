#pragma once

#include "cli/build/anchor.h"

namespace kiln {

// All that is kept of a job besides its result. Paths are portable.
struct JobRecord {
    // What the job was asked to do, as "name=value" items that each end in NUL.
    std::string description;
    std::vector<std::pair<Question, Hash>> answers;
    // The names of the anchor and the folders above it, as far up as the job went and came down again. Only under the
    // same names do such paths lead back to the anchor.
    std::vector<std::string> folder_names;
    // The level of "/", if the job searched every folder above the anchor; else 0. From deeper down, it would have
    // more folders to search.
    std::uint32_t searched_levels = 0;
    std::vector<PortableDiagnostic> diagnostics;
};

// From what a job observed and said, with absolute paths.
JobRecord make_record(const Anchor& anchor, std::string description, const Observations& observations,
                      const Diagnostics& diagnostics);

// What must hold for the record to stand at `anchor`, with absolute paths. It includes finding nothing in any further
// folders that the job would search there.
std::vector<std::pair<Question, Hash>> conditions_at(const Anchor& anchor, const JobRecord& record);
// The names that the record's `folder_names` are compared with.
std::vector<std::string> folder_names_at(const Anchor& anchor, std::size_t count);

// A question of contents that is about one line alone. A job that uses part of a file asks it for each line that a
// warning points at, so that the warning is not replayed once that line has moved.
Question question_about_line(std::string path, std::uint32_t line);
inline bool is_about_line(const Question& question) {
    return question.kind == Question::Kind::contents && !question.name.empty();
}

// For --explain: "'art/a.png' changed". The question is absolute.
std::string describe_change(const Anchor& anchor, const Question& question, const Hash& before, const Hash& now);
// "the setting lods changed from auto to 2"; empty if the descriptions are equal.
std::string describe_change(std::string_view before, std::string_view now);

}  // namespace kiln
