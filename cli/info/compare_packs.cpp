#include "cli/info/compare_packs.h"

#include <algorithm>

namespace kiln {
namespace {

bool same_asset(const pack::Reader& one, const pack::AssetEntry& in_one, const pack::Reader& other,
                const pack::AssetEntry& in_other) {
    const auto same_chunk = [&](const pack::ChunkEntry& a, const pack::ChunkEntry& b) {
        const auto facts = [](const pack::ChunkEntry& chunk) {
            return std::tie(chunk.kind, chunk.index, chunk.codec, chunk.required, chunk.stride, chunk.size);
        };
        return facts(a) == facts(b) && as_text(one.stored(a)) == as_text(other.stored(b));
    };
    return in_one.type == in_other.type && std::ranges::equal(one.chunks(in_one), other.chunks(in_other), same_chunk);
}

AssetFigures figures_in(const pack::PackFile& file, const pack::AssetEntry& asset) {
    try {
        return measure_asset(file.reader(), asset);
    } catch (const pack::FormatError& error) {
        throw pack::to_error(error, file.path());
    }
}

}  // namespace

PackDifferences compare_packs(const pack::PackFile& before, const pack::PackFile& after) {
    PackDifferences found;
    for (const pack::AssetEntry& old : before.reader().assets()) {
        const std::string name(before.reader().name(old));
        const pack::AssetEntry* now = after.reader().find(name);
        if (!now) {
            found.assets.push_back({name, old.type, figures_in(before, old)});
        } else if (same_asset(before.reader(), old, after.reader(), *now)) {
            ++found.unchanged;
        } else {
            found.assets.push_back({name, now->type, figures_in(before, old), figures_in(after, *now)});
        }
    }
    for (const pack::AssetEntry& now : after.reader().assets()) {
        const std::string name(after.reader().name(now));
        if (!before.reader().find(name)) found.assets.push_back({name, now.type, {}, figures_in(after, now)});
    }
    std::ranges::sort(found.assets, {}, &AssetDifference::name);
    return found;
}

}  // namespace kiln
