#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/pack/layout.h"

namespace kiln::pack {

struct ChunkData {
    ChunkKind kind{};
    std::uint32_t index = 0;
    std::uint32_t stride = 1;
    Codec codec = Codec::raw;
    std::uint64_t size = 0;  // after decompression
    Blob stored;
};

// A cooked asset before linking: it has no name yet, and no chunk of references.
struct AssetData {
    AssetType type{};
    std::vector<ChunkData> chunks;
};

class AssetBuilder {
public:
    explicit AssetBuilder(AssetType type) : asset_{type} {}

    // Equal texts are stored once.
    Range text(std::string_view text);

    // An empty table adds no chunk.
    template <class Record>
    void table(ChunkKind kind, std::vector<Record> records, std::uint32_t index = 0) {
        if (!records.empty()) chunk(kind, index, sizeof(Record), Blob::own(std::move(records)));
    }
    void chunk(ChunkKind kind, std::uint32_t index, std::uint32_t stride, Blob bytes);

    AssetData finish();

private:
    AssetData asset_;
    std::string strings_;
    std::map<std::string, Range, std::less<>> known_texts_;
};

// The range that `records` has gained since it had `first` of them.
template <class Record>
Range range_since(std::size_t first, const std::vector<Record>& records) {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(records.size() - first)};
}

}  // namespace kiln::pack
