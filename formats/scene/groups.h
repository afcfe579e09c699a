#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kiln {

// Items gathered by key, such as the corners at each point. Each group lists its items in rising order.
class Groups {
public:
    // `keys` has an entry below `key_count` for each item.
    Groups(std::span<const std::uint32_t> keys, std::size_t key_count) : starts_(key_count + 2), items_(keys.size()) {
        for (const std::uint32_t key : keys) ++starts_[std::size_t{key} + 2];
        for (std::size_t i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
        for (std::uint32_t item = 0; item < keys.size(); ++item) items_[starts_[std::size_t{keys[item]} + 1]++] = item;
    }

    std::size_t size() const { return starts_.size() - 2; }
    std::span<const std::uint32_t> operator[](std::size_t key) const {
        return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
    }
    // Group after group.
    std::span<const std::uint32_t> all() const { return items_; }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> items_;
};

}  // namespace kiln
