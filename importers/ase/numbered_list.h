#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "formats/base/huge_pages.h"

namespace kiln::ase {

// Each entry carries its own number. They are obeyed if they name every place once, and otherwise ignored, as the
// games do.
template <class Entry>
class NumberedList {
public:
    void add(std::uint32_t number, Entry entry) {
        numbers_.push_back(number);
        entries_.push_back(std::move(entry));
    }

    void reserve(std::size_t count) {
        numbers_.reserve(count);
        entries_.reserve(count);
    }

    void add(const std::vector<NumberedList>& pieces) {
        std::size_t total = entries_.size();
        for (const NumberedList& piece : pieces) total += piece.entries_.size();
        if (entries_.empty()) {
            reserve(total);
            prefer_huge_pages(entries_.data(), total * sizeof(Entry));
        }
        for (const NumberedList& piece : pieces) {
            numbers_.insert(numbers_.end(), piece.numbers_.begin(), piece.numbers_.end());
            entries_.insert(entries_.end(), piece.entries_.begin(), piece.entries_.end());
        }
    }

    // Whether the numbers name every place once. Ask before take().
    bool is_numbered_well() const {
        std::vector<bool> seen(numbers_.size());
        for (const std::uint32_t number : numbers_) {
            if (number >= seen.size() || seen[number]) return false;
            seen[number] = true;
        }
        return true;
    }

    std::vector<Entry> take() {
        if (std::ranges::is_sorted(numbers_)) return std::move(entries_);
        std::vector<Entry> placed(entries_.size());
        std::vector<bool> filled(entries_.size());
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            if (numbers_[i] >= placed.size() || filled[numbers_[i]]) return std::move(entries_);
            filled[numbers_[i]] = true;
            placed[numbers_[i]] = entries_[i];
        }
        return placed;
    }

    Entry* last() { return entries_.empty() ? nullptr : &entries_.back(); }

private:
    std::vector<std::uint32_t> numbers_;
    std::vector<Entry> entries_;
};

}  // namespace kiln::ase
