#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "formats/pack/layout.h"

namespace kiln::pack {

// A damaged pack, or one that needs a newer reader.
class FormatError : public std::runtime_error {
public:
    FormatError(const std::string& message, std::uint64_t offset) : std::runtime_error(message), offset_(offset) {}
    std::uint64_t offset() const { return offset_; }

private:
    std::uint64_t offset_;
};

// Returns exactly chunk.size bytes, or throws a FormatError.
using Decompressor = std::vector<std::uint8_t> (*)(const ChunkEntry& chunk, std::span<const std::uint8_t> stored);

// A view of a pack in memory. It trusts nothing: opening checks the tables, and open_model and open_texture check an
// asset's meaning. Every failure is a FormatError. Views point into the bytes and the reader, which must outlive them.
// Thread-safe unless chunks are compressed.
class Reader {
public:
    // `bytes` must be aligned to 8. Without a decompressor, using a compressed chunk fails.
    explicit Reader(std::span<const std::uint8_t> bytes, Decompressor decompress = nullptr);

    const Header& header() const { return *header_; }
    std::span<const std::uint8_t> bytes() const { return bytes_; }
    std::span<const AssetEntry> assets() const { return assets_; }
    std::string_view name(const AssetEntry& asset) const { return names_.substr(asset.name.first, asset.name.count); }
    // Null if there is none of exactly that name.
    const AssetEntry* find(std::string_view asset_name) const;

    std::span<const ChunkEntry> chunks(const AssetEntry& asset) const {
        return chunks_.subspan(asset.chunks.first, asset.chunks.count);
    }
    const ChunkEntry* find_chunk(const AssetEntry& asset, ChunkKind kind, std::uint32_t index = 0) const;
    std::span<const std::uint8_t> stored(const ChunkEntry& chunk) const {
        return bytes_.subspan(chunk.offset, chunk.stored_size);
    }
    // In place, or decompressed on first use and then kept.
    std::span<const std::uint8_t> data(const ChunkEntry& chunk) const;

private:
    void check_tables() const;

    std::span<const std::uint8_t> bytes_;
    const Header* header_ = nullptr;
    std::span<const AssetEntry> assets_;
    std::span<const ChunkEntry> chunks_;
    std::string_view names_;
    Decompressor decompress_;
    mutable std::map<const ChunkEntry*, std::vector<std::uint8_t>> decompressed_;
};

// One asset's chunks as typed tables, with the checks that the views of all asset types share.
class AssetReader {
public:
    // Refuses an asset of another type, or with a required chunk that this reader does not know.
    AssetReader(const Reader& pack, const AssetEntry& asset, AssetType type);

    // Empty if the chunk is absent.
    std::span<const std::uint8_t> bytes(ChunkKind kind, std::uint32_t index = 0) const;

    template <class Record>
    std::span<const Record> table(ChunkKind kind, std::uint32_t index = 0) const {
        const std::span<const std::uint8_t> data = bytes(kind, index);
        require(data.size() % sizeof(Record) == 0, "a table ends in mid-record");
        return {reinterpret_cast<const Record*>(data.data()), data.size() / sizeof(Record)};
    }

    template <class Record>
    const Record& single(ChunkKind kind) const {
        const std::span<const Record> records = table<Record>(kind);
        require(records.size() == 1, "its description is missing");
        return records[0];
    }

    std::string_view strings() const;
    std::vector<std::string_view> references() const;

    // Throws a FormatError that names the asset and the fault.
    void require(bool holds, std::string_view fault) const {
        if (!holds) refuse(fault);
    }

private:
    [[noreturn]] void refuse(std::string_view fault) const;

    const Reader& pack_;
    const AssetEntry& asset_;
};

constexpr bool fits(Range range, std::size_t size) {
    return std::uint64_t{range.first} + range.count <= size;
}

template <class Record>
constexpr std::span<const Record> slice(std::span<const Record> table, Range range) {
    return table.subspan(range.first, range.count);
}

bool all_finite(std::span<const float> numbers);

}  // namespace kiln::pack
