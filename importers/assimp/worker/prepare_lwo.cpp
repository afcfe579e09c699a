#include <array>

#include "formats/base/byte_reader.h"
#include "importers/assimp/worker/prepare.h"

namespace kiln::assimp {
namespace {

struct IffChunk {
    std::string_view id;
    Location location;
    ByteReader body;

    std::string_view text() const { return as_text(ByteReader(body).bytes(body.size())); }
};

// The chunks within a chunk have 16-bit lengths.
std::vector<IffChunk> read_iff_chunks(ByteReader in, bool inner) {
    std::vector<IffChunk> chunks;
    while (in.remaining() >= (inner ? 6U : 8U)) {
        const Location at = in.here();
        const std::string_view id = in.fixed_string(4);
        chunks.push_back({id, at, in.part(inner ? in.u16() : in.u32())});
        // A chunk of odd length is padded, though some writers forget.
        if (chunks.back().body.size() % 2 != 0 && !in.at_end() && ByteReader(in).u8() == 0) in.skip(1);
    }
    return chunks;
}

std::string big_endian(std::size_t number, int size) {
    std::string bytes;
    while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
    return bytes;
}
std::string iff_real(float number) {
    return big_endian(std::bit_cast<std::uint32_t>(number), 4);
}
std::string iff_index(std::size_t index) {
    return index < 0xFF00 ? big_endian(index, 2) : big_endian(index | 0xFF000000, 4);
}
std::string iff_name(std::string_view name) {
    return std::string(name).append(2 - name.size() % 2, '\0');
}
std::string iff_chunk(std::string_view id, std::string_view body, int length_size = 2) {
    return fmt::format("{}{}{}", id, big_endian(body.size(), length_size), body).append(body.size() % 2, '\0');
}

// Assimp 5.2 refuses every object from before LightWave 6, so those are rewritten in the later form.
class OldObjectRewriter {
public:
    explicit OldObjectRewriter(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    Blob rewrite(const std::vector<IffChunk>& chunks) {
        out_ = iff_chunk("LAYR", std::string(18, '\0'), 4);
        for (const IffChunk& chunk : chunks) {
            if (chunk.id == "SRFS") out_ += iff_chunk("TAGS", chunk.text(), 4);
            if (chunk.id == "PNTS") out_ += iff_chunk("PNTS", chunk.text(), 4);
            if (chunk.id == "POLS") add_polygons(chunk.body);
            if (chunk.id == "SURF") add_surface(chunk.body);
            if (chunk.id == "CRVS" || chunk.id == "PCHS") diagnostics_.dropped(chunk.location, "curves and patches");
        }
        return Blob::own(iff_chunk("FORM", "LWO2" + out_, 4));
    }

private:
    // Each polygon ends in its surface, from 1. A negative one is followed by a count of detail polygons, then those.
    void add_polygons(ByteReader in) {
        std::string polygons = "FACE";
        std::string tags = "SURF";
        for (std::size_t polygon = 0; !in.at_end(); ++polygon) {
            const std::uint16_t corners = in.u16();
            polygons += big_endian(corners, 2);
            for (int corner = 0; corner < corners; ++corner) polygons += iff_index(in.u16());
            const int surface = in.i16();
            if (surface < 0) in.skip(2);
            tags += iff_index(polygon) + big_endian(static_cast<std::size_t>(std::max(std::abs(surface), 1) - 1), 2);
        }
        out_ += iff_chunk("POLS", polygons, 4) + iff_chunk("PTAG", tags, 4);
    }

    // `chunks` starts at a CTEX, whose settings run to the next texture.
    std::string color_map(std::span<const IffChunk> chunks) {
        constexpr std::array<std::string_view, 4> projections{"Planar Im", "Cylindrical Im", "Spherical Im",
                                                              "Cubic Im"};
        std::size_t projection = 0;
        while (projection < projections.size() && !chunks[0].text().starts_with(projections[projection])) ++projection;
        std::string_view image;
        std::size_t axis = 2;
        for (const IffChunk& chunk : chunks.subspan(1)) {
            if (chunk.id.ends_with("TEX")) break;
            if (chunk.id == "TIMG") image = ByteReader(chunk.body).nul_terminated();
            if (chunk.id == "TFLG") axis = (ByteReader(chunk.body).u16() & 7U) >> 1;
        }
        if (projection == projections.size() || image.empty() || image == "(none)") return {};
        out_ += iff_chunk("CLIP", big_endian(++images_, 4) + iff_chunk("STIL", iff_name(image)), 4);
        const std::string header = iff_name("\x80") + iff_chunk("CHAN", "COLR");
        return iff_chunk("BLOK", iff_chunk("IMAP", header) + iff_chunk("PROJ", big_endian(projection, 2)) +
                                     iff_chunk("AXIS", big_endian(axis, 2)) + iff_chunk("IMAG", iff_index(images_)));
    }

    void add_surface(ByteReader in) {
        const std::string no_envelope = iff_index(0);
        std::string surface = iff_name(in.nul_terminated()) + iff_name("");
        in.skip(in.position() % 2);
        const std::vector<IffChunk> chunks = read_iff_chunks(in, true);
        std::uint16_t flags = 0;
        std::string crease = iff_real(1.5625F);  // LightWave's default, in radians
        for (std::size_t i = 0; i < chunks.size(); ++i) {
            ByteReader body = chunks[i].body;
            const std::string_view id = chunks[i].id;
            if (id == "FLAG") flags = body.u16();
            if (id == "SMAN") crease = chunks[i].text();
            if (id == "TRAN") surface += iff_chunk(id, iff_real(body.u16() / 256.0F) + no_envelope);
            if (id == "COLR") {
                const Vec3 color = Vec3{body.u8(), body.u8(), body.u8()} / 255.0F;
                surface += iff_chunk(id, iff_real(color.r) + iff_real(color.g) + iff_real(color.b) + no_envelope);
            }
            if (!id.ends_with("TEX")) continue;
            const std::string map = id == "CTEX" ? color_map(std::span(chunks).subspan(i)) : "";
            if (map.empty()) diagnostics_.dropped(chunks[i].location, "LightWave 5 textures other than color images");
            surface += map;
        }
        constexpr std::uint16_t smooth = 4;
        constexpr std::uint16_t double_sided = 256;
        if (flags & smooth) surface += iff_chunk("SMAN", crease);
        if (flags & double_sided) surface += iff_chunk("SIDE", big_endian(3, 2));
        out_ += iff_chunk("SURF", surface, 4);
    }

    Diagnostics& diagnostics_;
    std::string out_;
    std::size_t images_ = 0;
};

}  // namespace

PreparedFile prepare_lwo(const Source& source) {
    ByteReader in(source.contents.bytes(), source.path, std::endian::big);
    if (in.fixed_string(4) != "FORM") fail(in.location(0), "wrong-format", "this is not a LightWave object");
    ByteReader form = in.part(in.u32());
    const bool is_old = form.fixed_string(4) == "LWOB";
    const std::vector<IffChunk> chunks = read_iff_chunks(form, false);
    if (is_old) return {".lwo", OldObjectRewriter(source.diagnostics).rewrite(chunks)};
    for (const IffChunk& chunk : chunks) {
        const std::string_view kind = chunk.text().substr(0, 4);
        if (chunk.id == "VMAP" && (kind == "MORF" || kind == "SPOT" || kind == "WGHT")) {
            source.diagnostics.dropped(chunk.location, "LightWave morph and weight maps");
        }
        if (chunk.id == "POLS" && (kind == "PTCH" || kind == "SUBD")) {
            source.diagnostics.dropped(chunk.location, "the subdivision of patches");
        }
    }
    return {".lwo", source.contents.slice(0, in.position())};
}

}  // namespace kiln::assimp
