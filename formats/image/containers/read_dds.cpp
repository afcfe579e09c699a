#include <algorithm>
#include <cstddef>

#include "formats/base/byte_reader.h"
#include "formats/base/strings.h"
#include "formats/image/blocks/block_decoders.h"
#include "formats/image/containers/dds.h"
#include "formats/image/containers/dds_layout.h"

namespace kiln {
namespace dds {
namespace {

// What the headers say: a texture without its levels, and how to get them.
struct Description {
    Texture texture;
    StoredLayout layout;
    PixelFixes fixes;
    bool opaque = false;
};

template <class Record>
Record read_record(ByteReader& reader) {
    Record record;
    std::memcpy(static_cast<void*>(&record), reader.bytes(sizeof(Record)).data(), sizeof(Record));
    return record;
}

[[noreturn]] void refuse_format(const Location& location, std::string_view what) {
    fail(location, "unsupported-format",
         "{} is not supported; kiln reads DDS files with unsigned BC1 to BC5, BC7, or integer pixels of up to 32 bits",
         what);
}

void describe_dx10(ByteReader& reader, Description& description) {
    const Location start = reader.here();
    const auto header = read_record<Dx10Header>(reader);
    const FormatCode* code = find_format_code(dxgi_formats, header.format);
    if (code == nullptr) {
        refuse_format(
            start, header.format >= 94 && header.format <= 96 ? "BC6H" : fmt::format("DXGI format {}", header.format));
    }
    if (header.dimension != 2 && header.dimension != 3) {
        fail(start, "unsupported-format", "resource dimension {} is not a 1D or 2D texture; kiln reads no volumes",
             header.dimension);
    }
    description.layout = code->layout;
    description.texture.srgb = header.format == code->srgb_code;
    // Pillow writes 0 for a single image.
    description.texture.layers = std::max(header.layers, 1U);
    if ((header.flags & dx10_cube) != 0) description.texture.faces = 6;
    description.fixes.premultiplied = (header.alpha_mode & 7) == alpha_premultiplied;
    description.opaque = (header.alpha_mode & 7) == alpha_opaque;
}

StoredLayout coded_layout(std::uint32_t code, const Location& location) {
    switch (code) {
        case four_cc("DXT1"): return native_layout(PixelFormat::bc1);
        case four_cc("DXT2"):
        case four_cc("DXT3"): return bc2_layout;
        case four_cc("DXT4"):
        case four_cc("DXT5"):
        case four_cc("RXGB"): return native_layout(PixelFormat::bc3);
        case four_cc("ATI1"):
        case four_cc("BC4U"): return native_layout(PixelFormat::bc4);
        case four_cc("ATI2"):
        case four_cc("BC5U"): return native_layout(PixelFormat::bc5);
        default: break;
    }
    if (code < 256) refuse_format(location, fmt::format("Direct3D 9 format {}", code));
    refuse_format(location, fmt::format("the format '{}'", printable(as_text(bytes_of(std::span(&code, 1))))));
}

StoredLayout layout_from_masks(const Header& header, const Location& location) {
    if ((header.format_flags & (format_rgb | format_luminance | format_alpha_only)) == 0) {
        refuse_format(location, fmt::format("a palette, YUV or signed format (flags {:#x})", header.format_flags));
    }
    const std::uint32_t bits = header.pixel_bits;
    if (bits == 0 || bits > 32 || bits % 8 != 0) refuse_format(location, fmt::format("a pixel of {} bits", bits));

    std::array<std::uint32_t, 4> masks = header.masks;
    if ((header.format_flags & format_luminance) != 0) {
        // Pillow writes masks that lie outside its 8-bit grey pixels.
        if (bits == 8 && masks[0] > 0xff) masks[0] = 0xff;
        masks[1] = masks[2] = masks[0];
    } else if ((header.format_flags & format_rgb) == 0) {
        masks[0] = masks[1] = masks[2] = 0;
    }
    if ((header.format_flags & (format_has_alpha | format_alpha_only)) == 0) masks[3] = 0;
    for (const std::uint32_t mask : masks) {
        const bool unbroken = std::countl_zero(mask) + std::popcount(mask) + std::countr_zero(mask) == 32;
        if (mask != 0 && (!unbroken || std::uint64_t{mask} >> bits != 0)) {
            fail(location, "bad-header", "the channel mask {:#x} is not a run of bits in a {}-bit pixel", mask, bits);
        }
    }
    if (masks == std::array<std::uint32_t, 4>{}) fail(location, "bad-header", "every channel mask is empty");
    return masked_layout(bits / 8, masks);
}

Description describe(const Header& header, ByteReader& reader) {
    Description description;
    description.texture.width = header.width;
    description.texture.height = header.height;
    const Location shape = reader.location(offsetof(Header, shape));
    if ((header.shape & shape_volume) != 0 && header.depth > 1) {
        fail(shape, "unsupported-format", "this is a volume of {} slices; kiln reads no volumes", header.depth);
    }
    if ((header.shape & shape_cube) != 0) description.texture.faces = 6;

    const bool coded = (header.format_flags & format_coded) != 0;
    if (coded && header.format_code == four_cc("DX10")) {
        describe_dx10(reader, description);
        return description;
    }
    if (description.texture.faces == 6 && (header.shape & shape_all_faces) != shape_all_faces) {
        fail(shape, "unsupported-format", "the cube map has {} of its 6 faces; kiln needs them all",
             std::popcount(header.shape & shape_all_faces));
    }
    if (!coded) {
        description.layout = layout_from_masks(header, reader.location(offsetof(Header, format_flags)));
        return description;
    }
    description.layout = coded_layout(header.format_code, reader.location(offsetof(Header, format_code)));
    description.fixes.premultiplied = header.format_code == four_cc("DXT2") || header.format_code == four_cc("DXT4");
    // Doom 3's normal maps keep x in alpha.
    if (header.format_code == four_cc("RXGB")) description.fixes.swizzle = "agb1";
    return description;
}

std::size_t data_size(const StoredLayout& layout, const Texture& texture) {
    std::size_t size = 0;
    for (std::size_t level = 0; level < texture.levels.size(); ++level) size += stored_size(layout, texture, level);
    return size * texture.layers * texture.faces;
}

// Rows should be unpadded, but some old writers round them up to 4 bytes. Only the file's size tells.
bool has_padded_rows(StoredLayout layout, const Texture& texture, std::size_t available) {
    const std::size_t unpadded = data_size(layout, texture);
    layout.row_alignment = 4;
    return available != unpadded && available == data_size(layout, texture);
}

bool has_transparent_texel(const Texture& bc1) {
    for (const Bytes& level : bc1.levels) {
        for (std::size_t offset = 0; offset < level.size(); offset += 8) {
            const std::uint8_t* block = &level[offset];
            if ((block[0] | block[1] << 8) > (block[2] | block[3] << 8)) continue;
            if (std::ranges::any_of(decode_bc1_cutout_block(block), [](Rgba8 texel) { return texel[3] == 0; }))
                return true;
        }
    }
    return false;
}

}  // namespace
}  // namespace dds

bool is_dds(ByteSpan bytes) {
    return as_text(bytes).starts_with("DDS ");
}

Texture read_dds(ByteSpan bytes, const std::string& file, Diagnostics& diagnostics) {
    ByteReader reader(bytes, file);
    if (!is_dds(bytes)) fail(reader.here(), "bad-header", "this is not a DDS file: it does not start with 'DDS '");
    const auto header = dds::read_record<dds::Header>(reader);
    if (header.size != dds::Header{}.size) {
        fail(reader.location(offsetof(dds::Header, size)), "bad-header", "the header's size is {}, not 124",
             header.size);
    }
    auto [texture, layout, fixes, opaque] = dds::describe(header, reader);
    const std::uint32_t level_count = std::max(header.level_count, 1U);
    check_texture_shape(texture, level_count, reader.location(offsetof(dds::Header, height)));
    texture.format = layout.format;
    texture.levels.resize(level_count);

    if (dds::has_padded_rows(layout, texture, reader.remaining())) layout.row_alignment = 4;
    if (std::ranges::any_of(layout.masks, [](std::uint32_t mask) { return std::popcount(mask) > 8; })) {
        diagnostics.warn(reader.location(offsetof(dds::Header, format_flags)), "depth-reduced",
                         "channels have more than 8 bits; rounded them to 8 (PNG and TIFF keep 16)");
    }
    ByteReader data = reader.part(dds::data_size(layout, texture));
    if (!reader.at_end()) diagnostics.dropped(reader.here(), "bytes after the last image", reader.remaining());
    while (!data.at_end()) {
        for (std::size_t level = 0; level < level_count; ++level) {
            append_surface(layout, data.bytes(stored_size(layout, texture, level)), level, texture);
        }
    }

    if (texture.format == PixelFormat::bc1 && !opaque && dds::has_transparent_texel(texture)) {
        texture.format = PixelFormat::bc1_cutout;
    }
    apply_pixel_fixes(fixes, texture);
    return std::move(texture);
}

}  // namespace kiln
