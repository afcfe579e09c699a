#include "cli/build/answers.h"

#include <charconv>

#include "cli/build/job_record.h"
#include "formats/base/strings.h"

namespace kiln {

Hash Answers::to(const Question& question) {
    const bool is_contents = question.kind == Question::Kind::contents;
    if (is_contents && !is_about_line(question)) {
        if (const std::optional<Hash> hash = disk_.hash_of(question.path)) return *hash;
    }
    if (!is_contents && question.kind != Question::Kind::listing) return work_out(question);
    std::unique_lock lock(mutex_);
    if (const auto known = costly_.find(question); known != costly_.end()) return known->second;
    lock.unlock();
    const Hash answer = work_out(question);
    lock.lock();
    return costly_.try_emplace(question, answer).first->second;
}

Hash Answers::work_out(const Question& question) {
    Observations observed;
    FileSource files(tree_, &observed);
    try {
        if (is_about_line(question)) return line_answer(question);
        switch (question.kind) {
            case Question::Kind::contents: files.read(question.path); break;
            case Question::Kind::file: files.find_file(question.path, question.name); break;
            case Question::Kind::folder: files.find_folder(question.path, question.name); break;
            case Question::Kind::listing: files.list(question.path, question.name); break;
            case Question::Kind::declaration: return declarations_(question);
        }
    } catch (const Error&) {
        // A failed read is itself observed, and a job may survive it.
    }
    return observed.empty() ? hash_text("no answer") : observed.begin()->second;
}

Hash Answers::line_answer(const Question& question) {
    std::size_t number = 0;
    std::from_chars(question.name.data(), question.name.data() + question.name.size(), number);
    const std::lock_guard lock(mutex_);
    auto file = lines_.find(question.path);
    if (file == lines_.end()) {
        const Blob contents = tree_.read(question.path);
        std::vector<Hash> hashes;
        for (const std::string_view line : split(contents.text(), '\n')) hashes.push_back(hash_text(line));
        hashes.push_back(hash_bytes(contents.bytes()));  // for any line past those, as when lines end in CR alone
        file = lines_.emplace(question.path, std::move(hashes)).first;
    }
    return file->second[std::min(number - 1, file->second.size() - 1)];
}

}  // namespace kiln
