#include "formats/pack/io/asset_data.h"

namespace kiln::pack {

Range AssetBuilder::text(std::string_view text) {
    const Range next{static_cast<std::uint32_t>(strings_.size()), static_cast<std::uint32_t>(text.size())};
    const auto [entry, is_new] = known_texts_.try_emplace(std::string(text), next);
    if (is_new) strings_ += text;
    return entry->second;
}

void AssetBuilder::chunk(ChunkKind kind, std::uint32_t index, std::uint32_t stride, Blob bytes) {
    const std::size_t size = bytes.size();
    asset_.chunks.push_back({.kind = kind, .index = index, .stride = stride, .size = size, .stored = std::move(bytes)});
}

AssetData AssetBuilder::finish() {
    if (!strings_.empty()) chunk(strings_chunk, 0, 1, Blob::own(std::move(strings_)));
    return std::move(asset_);
}

}  // namespace kiln::pack
