#pragma once

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"
#include "formats/pack/reader.h"

namespace kiln::pack {

// A pack on disk, mapped.
class PackFile {
public:
    // Throws an Error if the file cannot be read or its tables are bad.
    explicit PackFile(const std::string& path);
    PackFile(std::string path, Blob contents);

    const std::string& path() const { return path_; }
    std::size_t size() const { return contents_.size(); }
    const Reader& reader() const { return reader_; }

    // The asset that a user means: a whole name or any unique ending of one, or for an empty `ending` the only one of
    // the `usual` type, or the only asset. Throws an Error that lists the choices.
    const AssetEntry& choose(std::string_view ending, AssetType usual = AssetType::model) const;

private:
    std::string path_;
    Blob contents_;
    Reader reader_;
};

bool looks_like_pack(ByteSpan bytes);
// For reporting what the reader threw about the pack at `path`.
Error to_error(const FormatError& error, const std::string& path);
// "model", "texture", or "unknown" for a type from a later version.
std::string_view to_string(AssetType type);

}  // namespace kiln::pack
