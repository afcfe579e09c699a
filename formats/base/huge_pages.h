#pragma once

#include <cstddef>
#include <vector>

namespace kiln {

// Asks the system to back untouched memory with huge pages. Only speed depends on whether it does.
void prefer_huge_pages(void* memory, std::size_t size);

// Sizes an empty vector that will be read at random. Huge pages save page faults and misses in the TLB.
template <class Item>
void resize_on_huge_pages(std::vector<Item>& items, std::size_t count) {
    items.reserve(count);
    prefer_huge_pages(items.data(), count * sizeof(Item));
    items.resize(count);
}

}  // namespace kiln
