#include "importers/obj/chunk_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/base/strings.h"
#include "importers/common/scan_decimal.h"

namespace kiln::obj {
namespace {

bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

// Nearly every line of a large file is a plain `v`, `vt`, `vn` or `f`, and is read in place. Anything unusual makes
// that path back out, and the line goes through read_statement.
class ChunkParser {
public:
    ChunkParser(std::string_view text, std::size_t begin, Chunk& chunk) : text_(text), begin_(begin), chunk_(chunk) {}

    void run() {
        // The plain path stops at a line end without checking for the end of the text, so it never sees the last line.
        const char* plain_end = text_.data() + std::max(begin_, text_.find_last_of("\r\n") + 1);
        for (std::size_t position = begin_; position < text_.size() && chunk_.fault.empty();) {
            line_ = position;
            const char* at = text_.data() + position;
            const char* stop = is_line_end(*at) ? at : at < plain_end ? read_plain_line(at) : nullptr;
            if (stop) {
                position = static_cast<std::size_t>(stop - text_.data()) + 1;
            } else {
                add_statement(read_statement(text_, position));
            }
        }
    }

private:
    // These return the line's end, or null having changed nothing.
    const char* read_plain_line(const char* at) {
        if (at[0] == 'f' && is_blank(at[1])) return read_plain_face(at + 1);
        if (at[0] != 'v') return nullptr;
        const Channel channel = at[1] == 't' ? uv_channel : at[1] == 'n' ? normal_channel : point_channel;
        at += channel == point_channel ? 1 : 2;
        std::array<float, 7> numbers{};
        std::size_t count = 0;
        while (is_blank(*at)) {
            while (is_blank(*at)) ++at;
            if (is_line_end(*at) || count == numbers.size()) break;
            at = scan_decimal(at, text_.data() + text_.size(), numbers[count++]);
            if (!at) return nullptr;
        }
        return is_line_end(*at) && add_value(channel, numbers.data(), count) ? at : nullptr;
    }

    const char* read_plain_face(const char* at) {
        corners_.clear();
        while (is_blank(*at)) {
            while (is_blank(*at)) ++at;
            if (is_line_end(*at)) break;
            Corner& corner = corners_.emplace_back();
            for (std::size_t channel = 0;; ++channel, ++at) {
                const bool negative = *at == '-';
                const char* digits = at += negative ? 1 : 0;
                std::uint32_t value = 0;
                for (; is_digit(*at); ++at) value = value * 10 + static_cast<std::uint32_t>(*at - '0');
                const bool absent = at == digits && !negative && channel != point_channel;
                if (at - digits > 9 || (value == 0 && !absent)) return nullptr;
                corner[channel] = negative ? -static_cast<std::int32_t>(value) : static_cast<std::int32_t>(value);
                if (*at != '/' || channel == normal_channel) break;
            }
        }
        if (!is_line_end(*at)) return nullptr;
        add_face();
        return at;
    }

    void add_statement(Statement statement) {
        line_ = statement.offset;
        if (statement.keyword == "v") {
            read_value(point_channel, statement, "3 numbers, or 4 with a weight, or 6 or 7 with a colour");
        } else if (statement.keyword == "vt") {
            read_value(uv_channel, statement, "1 to 3 numbers");
        } else if (statement.keyword == "vn") {
            read_value(normal_channel, statement, "3 numbers");
        } else if (statement.keyword == "f" || statement.keyword == "fo") {
            read_face(statement);
        } else if (!statement.keyword.empty()) {
            chunk_.directives.push_back({std::move(statement), chunk_.face_ends.size()});
        }
    }

    // A value that cannot be read is fatal, since leaving it out would shift every later index.
    void read_value(Channel channel, const Statement& statement, std::string_view expected) {
        NumberList list = read_numbers(statement.rest);
        if (channel == uv_channel && list.count == 1 &&
            without_comment(statement.rest).find(',') != std::string_view::npos) {
            list.fault = "this comma could be a decimal mark or a separator; put a space between u and v";
        }
        if (!list.fault.empty()) return stop(list.fault);
        if (!std::ranges::all_of(list.values, [](float value) { return std::isfinite(value); })) {
            chunk_.not_finite.add(line_);
            // Positions stay as they are, so that their faces can be found and dropped.
            for (std::size_t i = channel == point_channel ? 3 : 0; i < list.count; ++i) {
                if (!std::isfinite(list.values[i]) || channel == normal_channel) list.values[i] = 0;
            }
        }
        if (!add_value(channel, list.values.data(), list.count)) {
            stop(fmt::format("'{}' takes {}, and here has {}", statement.keyword, expected, list.count));
        }
    }

    void read_face(const Statement& statement) {
        corners_.clear();
        for (std::string_view word : split_words(without_comment(statement.rest))) {
            if (word.ends_with(',')) word.remove_suffix(1);
            if (word.empty()) continue;
            const std::vector<std::string_view> parts = split(word, '/');
            Corner& corner = corners_.emplace_back();
            for (std::size_t channel = 0; channel < parts.size(); ++channel) {
                if (parts[channel].empty() && channel != point_channel) continue;
                const std::optional<std::int64_t> index = parse_integer(parts[channel]);
                if (!index || channel == channel_count) {
                    return stop(
                        fmt::format("expected a corner such as 1, 1/2, 1//3 or 1/2/3 but found '{}'", excerpt(word)));
                }
                corner[channel] = *index == 0 || std::abs(*index) >= written_badly ? written_badly
                                                                                   : static_cast<std::int32_t>(*index);
            }
        }
        add_face();
    }

    // False if the statement cannot have such numbers. Those past `count` are 0.
    bool add_value(Channel channel, const float* numbers, std::size_t count) {
        if (std::any_of(numbers, numbers + count, [](float value) { return is_too_large(value); })) return false;
        if (channel == uv_channel) {
            if (count < 1 || count > 3) return false;
            chunk_.uvs.emplace_back(numbers[0], 1 - numbers[1]);
        } else if (channel == normal_channel) {
            if (count != 3) return false;
            chunk_.normals.emplace_back(numbers[0], numbers[1], numbers[2]);
        } else {
            if (count < 3 || count == 5 || count > 7) return false;
            if (count > 4) {
                chunk_.colors.resize(chunk_.points.size(), Vec4(-1));
                chunk_.colors.emplace_back(glm::max(Vec3(numbers[3], numbers[4], numbers[5]), 0.0F),
                                           count == 7 ? std::max(numbers[6], 0.0F) : -1);
            }
            chunk_.points.emplace_back(numbers[0], numbers[1], numbers[2]);
        }
        return true;
    }

    void add_face() {
        if (corners_.size() < 3) return chunk_.short_faces.add(line_);
        const std::array counts{chunk_.points.size(), chunk_.uvs.size(), chunk_.normals.size()};
        std::size_t position = chunk_.indices[point_channel].size();
        for (const Corner& corner : corners_) {
            for (std::size_t channel = 0; channel < channel_count; ++channel) {
                const std::int32_t written = corner[channel];
                if (written == 0) continue;
                std::vector<std::uint32_t>& indices = chunk_.indices[channel];
                if (indices.size() != position) indices.resize(position, no_index);
                if (written < 0) chunk_.relative[channel].push_back(static_cast<std::uint32_t>(position));
                indices.push_back(written == written_badly ? bad_index
                                  : written > 0            ? static_cast<std::uint32_t>(written - 1)
                                                           : static_cast<std::uint32_t>(counts[channel] + written));
            }
            ++position;
        }
        chunk_.face_ends.push_back(static_cast<std::uint32_t>(position));
        chunk_.face_offsets.push_back(static_cast<std::uint32_t>(line_ - begin_));
    }

    void stop(std::string fault) {
        chunk_.fault = std::move(fault);
        chunk_.fault_offset = line_;
    }

    // Indices as written, with 0 for an absent one.
    using Corner = std::array<std::int32_t, channel_count>;
    static constexpr std::int32_t written_badly = std::numeric_limits<std::int32_t>::max();

    std::string_view text_;
    std::size_t begin_;
    Chunk& chunk_;
    std::size_t line_ = 0;
    std::vector<Corner> corners_;
};

}  // namespace

void parse_chunk(std::string_view text, std::size_t begin, std::size_t end, Chunk& chunk) {
    const auto clear = [](auto&... lists) { (lists.clear(), ...); };
    clear(chunk.points, chunk.colors, chunk.uvs, chunk.normals, chunk.face_ends, chunk.face_offsets, chunk.directives,
          chunk.fault);
    for (std::size_t channel = 0; channel < channel_count; ++channel)
        clear(chunk.indices[channel], chunk.relative[channel]);
    chunk.short_faces = chunk.not_finite = {};
    ChunkParser(text.substr(0, end), begin, chunk).run();
}

}  // namespace kiln::obj
