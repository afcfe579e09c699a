#pragma once

#include <algorithm>
#include <cstring>
#include <optional>

#include "formats/base/parallel.h"
#include "formats/base/strings.h"
#include "importers/ase/statement_reader.h"
#include "importers/common/scan_decimal.h"

// Nearly all of a large file is in a few long lists, written just as Max writes them. Those are read here, in parallel
// and with no tokens. Anything unusual leaves the whole list to the lexer, which also gives the messages.
namespace kiln::ase {

// Reads within text that a '*' or a '}' follows, so no loop needs to test for its end.
class PlainCursor {
public:
    PlainCursor(std::string_view text, std::size_t begin, std::size_t end)
        : start_(text.data()), at_(start_ + begin), end_(start_ + end) {}

    bool is_plain() const { return plain_; }
    void give_up() { plain_ = false; }
    std::size_t offset() const { return static_cast<std::size_t>(at_ - start_); }

    // Passes over what is left of a statement. False at the end.
    bool next_statement() {
        skip_space();
        if (at_ < end_ && *at_ == '*') return plain_;
        const void* star = plain_ ? std::memchr(at_, '*', static_cast<std::size_t>(end_ - at_)) : nullptr;
        if (star) at_ = static_cast<const char*>(star);
        return star != nullptr;
    }

    // Forced inline, so that the comparison is with a constant.
    [[gnu::always_inline]] bool take(std::string_view word) {
        skip_space();
        if (static_cast<std::size_t>(end_ - at_) <= word.size() || std::memcmp(at_, word.data(), word.size()) != 0)
            return false;
        at_ += word.size();
        plain_ &= is_space(*at_) || word.back() == ':';
        return true;
    }

    // Also takes a colon after it, or the comma in a list of smoothing groups.
    std::uint32_t index(bool in_list = false) {
        skip_space();
        const char* first = at_;
        std::uint32_t value = 0;
        at_ = add_digits(at_, end_, value);
        plain_ &= at_ != first && at_ - first <= 9;
        if (*at_ == ':' || (in_list && *at_ == ',')) {
            ++at_;
        } else {
            plain_ &= is_space(*at_);
        }
        return value;
    }

    bool at_statement_end() {
        skip_space();
        return *at_ == '*' || *at_ == '}';
    }

    Vec3 vector(int components = 3) {
        std::array<float, 3> value{};
        const char* at = at_;
        for (int i = 0; i < components; ++i) {
            while (is_space(*at)) ++at;
            at = scan_decimal(at, end_, value[i]);
            if (!at || !is_space(*at)) {
                give_up();
                return {};
            }
        }
        at_ = at;
        return {value[0], value[1], value[2]};
    }

private:
    void skip_space() {
        const char* at = at_;
        while (is_space(*at)) ++at;
        at_ = at;
    }

    const char* start_;
    const char* at_;
    const char* end_;
    bool plain_ = true;
};

// Most lists are short. A long one is searched in parallel.
inline std::size_t find_list_end(std::string_view text, std::size_t from) {
    constexpr std::size_t window = std::size_t{1} << 20;
    for (std::size_t count = 1; from < text.size(); from += count * window, count = 8) {
        std::vector<std::size_t> found(count);
        parallel_for_each(count, [&](std::size_t i) {
            found[i] = text.substr(0, from + (i + 1) * window).find('}', from + i * window);
        });
        if (const std::size_t first = std::ranges::min(found); first != std::string_view::npos) return first;
    }
    return std::string_view::npos;
}

// Splits the block that follows at `entry_keyword`, and calls read(cursor, piece) for each statement of each piece.
// Returns the pieces in order, having taken the block; or nothing, having taken nothing.
template <class Piece, class Read>
std::optional<std::vector<Piece>> read_plain_list(StatementReader& in, std::string_view entry_keyword, Read read) {
    constexpr std::size_t piece_size = std::size_t{256} * 1024;
    const std::string_view text = in.file().text();
    const std::size_t close = in.peek().is("{") ? find_list_end(text, in.peek().offset) : std::string_view::npos;
    if (close == std::string_view::npos) return std::nullopt;
    std::vector<std::size_t> starts{in.peek().offset + 1};
    while (starts.back() < close) {
        std::size_t next = starts.back() + piece_size;
        do {
            next = std::min(close, text.substr(0, close).find(entry_keyword, next + 1));
        } while (next < close && !is_space(text[next + entry_keyword.size()]));
        starts.push_back(next);
    }
    std::vector<Piece> pieces(starts.size() - 1);
    std::vector<char> plain(pieces.size());
    parallel_for_each(pieces.size(), [&](std::size_t i) {
        constexpr std::size_t usual_line_size = 32;
        pieces[i].reserve((starts[i + 1] - starts[i]) / usual_line_size);
        PlainCursor cursor(text, starts[i], starts[i + 1]);
        while (cursor.next_statement()) read(cursor, pieces[i]);
        plain[i] = cursor.is_plain();
    });
    if (std::ranges::find(plain, 0) != plain.end()) return std::nullopt;
    in.seek(close + 1);
    return pieces;
}

}  // namespace kiln::ase
