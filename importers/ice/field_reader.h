#pragma once

#include <cmath>

#include "formats/base/byte_reader.h"
#include "formats/scene/transform.h"
#include "importers/common/text_file.h"

namespace kiln::ice {

// The format's field types. Nothing in it has a length, so every field must be read to reach the next.
class FieldReader : public ByteReader {
public:
    using ByteReader::ByteReader;

    std::uint32_t version = 0;  // of the chunk being read

    bool flag() { return u8() != 0; }
    std::string text() { return to_utf8(nul_terminated()); }
    std::size_t count(std::size_t record_size, std::string_view what) {
        return checked_count(u32(), record_size, what);
    }

    float real() {
        const float value = f32();
        if (!std::isfinite(value))
            fail(location(position() - 4), "bad-number", "this number is not finite; the file is damaged");
        return value;
    }

    Vec3 vector() {
        const float x = real();
        const float y = real();
        return {x, y, real()};
    }

    // As stored; see from_stored.
    Transform transform(bool with_scale) {
        Transform stored{.translation = vector()};
        const Vec3 axis = vector();
        stored.rotation = Quat(real(), axis);
        if (with_scale) stored.scale = vector();
        return stored;
    }
};

}  // namespace kiln::ice
