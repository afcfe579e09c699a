#include "importers/vrml/field_values.h"

#include <algorithm>
#include <cmath>

#include "formats/base/strings.h"
#include "importers/common/numbers.h"

namespace kiln::vrml {
namespace {

constexpr bool is_separator(char c) {
    return static_cast<unsigned char>(c) <= ' ' || c == ',';
}

// These two read a plainly written number and return its end, or else null.
const char* scan_number(const char* at, const char* end, float& value) {
    const char* stop = scan_real(at, end, value);
    return stop && std::isfinite(value) ? stop : nullptr;
}

const char* scan_number(const char* at, const char* end, std::int32_t& value) {
    const bool negative = at != end && *at == '-';
    const char* digits = negative ? at + 1 : at;
    std::int32_t size = 0;
    for (at = digits; at != end && is_digit(*at) && at - digits < 9; ++at) size = size * 10 + (*at - '0');
    value = negative ? -size : size;
    return at == digits ? nullptr : at;
}

// Reads numbers for as long as there are any. Most of a large file passes through here, so runs of plain numbers are
// taken straight from the text; `read_unusual` takes any other from the lexer.
template <class Number, class ReadUnusual>
void read_numbers(Lexer& lexer, std::vector<Number>& numbers, ReadUnusual read_unusual) {
    const std::string_view text = lexer.file().text();
    const char* const end = text.data() + text.size();
    while (starts_number(lexer.peek())) {
        const char* const begin = text.data() + lexer.peek().offset;
        const char* at = begin;
        for (Number number{};;) {
            const char* stop = scan_number(at, end, number);
            if (!stop || stop == end || !(is_separator(*stop) || *stop == ']' || *stop == '}')) break;
            numbers.push_back(number);
            for (at = stop; at != end && is_separator(*at);) ++at;
        }
        if (at == begin) {
            numbers.push_back(read_unusual());
        } else {
            lexer.seek(static_cast<std::size_t>(at - text.data()));
        }
    }
}

// Hexadecimal, up to 32 unsigned bits as pixels need, or a whole number with a point.
std::int32_t read_unusual_integer(Lexer& lexer) {
    std::optional<std::int64_t> value = parse_integer(lexer.peek().text);
    if (!value) {
        const std::optional<float> real = parse_real(lexer.peek().text);
        if (real && std::abs(*real) < 0x1p24F && std::trunc(*real) == *real) value = static_cast<std::int64_t>(*real);
    }
    if (!value || *value < INT32_MIN || *value > UINT32_MAX) lexer.fail_expecting("a whole number of at most 32 bits");
    lexer.next();
    return static_cast<std::int32_t>(*value);
}

// Exporters write NaN for the normals and UVs of degenerate faces. Nothing can stand in for a position.
float read_unusual_real(Lexer& lexer, bool is_position, Report& report) {
    if (const std::optional<std::int64_t> whole = parse_integer(lexer.peek().text)) {
        lexer.next();
        return static_cast<float>(*whole);
    }
    if (is_position) return lexer.real();
    const Place place{&lexer.file(), lexer.peek().offset};
    const float value = lexer.real_or_not_finite();
    if (std::isfinite(value)) return value;
    report.warn(place, "bad-number", "a number is not finite; using 0");
    return 0;
}

// What stands between two numbers.
enum class Gap : std::uint8_t {
    tight_comma,  // with a digit on each side, as a decimal comma would have
    comma,
    space,
};

// How commas are used among some numbers.
struct CommaUse {
    std::optional<std::size_t> first_tight;
    bool has_points = false;       // some number has a decimal point, so commas are not that
    bool before_padding = false;   // "0,05" or "1,000"
    bool chained = false;          // "1,2,3" or "1,-2": these at least are separators
    bool has_spaces = false;       // some numbers have only white space between them
    bool inside_value = false;     // a comma between the numbers of one vector
    bool tight_and_space = false;  // both within one vector: "0,5 1"
    bool tight_and_comma = false;  // both within one vector: "0,5, 1"
};

CommaUse survey_commas(Lexer lexer, std::size_t count, std::size_t width) {
    const std::string_view text = lexer.file().text();
    CommaUse use;
    Token before = lexer.next();
    Gap last = Gap::space;
    use.has_points = before.text.find('.') != std::string_view::npos;
    for (std::size_t i = 1; i < count && !use.has_points; ++i) {
        const Token token = lexer.next();
        const std::size_t start = before.offset + before.text.size();
        const std::string_view between = text.substr(start, token.offset - start);
        const bool tight = between == "," && is_digit(token.text[0]);
        const Gap gap = tight                                         ? Gap::tight_comma
                        : between.find(',') == std::string_view::npos ? Gap::space
                                                                      : Gap::comma;
        const auto beside_tight = [&](Gap other) {
            return i % width >= 2 && std::min(gap, last) == Gap::tight_comma && std::max(gap, last) == other;
        };
        if (tight && !use.first_tight) use.first_tight = before.offset;
        use.has_points = token.text.find('.') != std::string_view::npos;
        use.before_padding |= tight && token.text.size() > 1 && token.text[0] == '0' && is_digit(token.text[1]);
        use.chained |= between == "," && (last == Gap::tight_comma || !tight);
        use.has_spaces |= gap == Gap::space;
        use.inside_value |= i % width != 0 && gap != Gap::space;
        use.tight_and_space |= beside_tight(Gap::space);
        use.tight_and_comma |= beside_tight(Gap::comma);
        before = token;
        last = gap;
    }
    return use;
}

// Commas are white space, so "0,5" is two numbers. A program in another locale means one, and nothing in the grammar
// objects. Refuse what has the look of that, and warn where both readings are likely.
void check_commas(Lexer lexer, const Value& value, std::size_t begin, FieldType type, Report& report) {
    const std::size_t count = value.reals.size();
    lexer.seek(begin);
    const CommaUse use = survey_commas(lexer, count, type.width);
    if (use.has_points || !use.first_tight) return;
    const Place place{value.place.file, *use.first_tight};
    const bool uneven = use.tight_and_space || (use.tight_and_comma && !use.chained);
    if (!type.list || count % type.width != 0 || use.before_padding || uneven) {
        const std::string_view rest = place.file->text().substr(place.offset);
        fail(place.locate(), "decimal-comma",
             "'{}' seems to have a decimal comma, but in VRML a comma separates numbers; "
             "export the file again with decimal points",
             excerpt(rest.substr(0, rest.find_first_of(" \t\r\n]}"))));
    }
    const bool is_short = type.width == 1 || (type.width == 2 && use.inside_value);
    if (is_short && count > 2 && (!use.chained || use.has_spaces)) {
        report.warn(place, "decimal-comma",
                    "a comma between digits may be meant as a decimal point; read as a separator, as VRML defines it");
    }
}

void check_count(std::size_t count, std::string_view field, FieldType type, Place place) {
    if (!type.list && count != type.width) {
        fail(place.locate(), "syntax", "'{}' takes {} but has {}", field, counted(type.width, "number"), count);
    }
    if (count % type.width != 0) {
        fail(place.locate(), "syntax", "'{}' takes numbers in groups of {} but has {}", field, type.width, count);
    }
}

void check_image(const Value& value) {
    const std::vector<std::int32_t>& numbers = value.integers;
    if (numbers.size() < 3 || numbers[0] < 0 || numbers[1] < 0 || numbers[2] < 0 || numbers[2] > 4) {
        fail(value.place.locate(), "syntax", "an image starts with its width, its height and 1 to 4 components");
    }
    const std::uint64_t pixels = static_cast<std::uint64_t>(numbers[0]) * static_cast<std::uint64_t>(numbers[1]);
    check_limit_at(Limit::pixels, pixels, value.place);
    if (numbers.size() - 3 != pixels) {
        fail(value.place.locate(), "bad-count", "an image of {} by {} needs {} but has {}", numbers[0], numbers[1],
             counted(pixels, "pixel"), numbers.size() - 3);
    }
}

std::int32_t read_boolean(Lexer& lexer) {
    if (lexer.accept("TRUE") || lexer.accept("1")) return 1;
    if (!lexer.accept("FALSE") && !lexer.accept("0")) lexer.fail_expecting("TRUE or FALSE");
    return 0;
}

void read_items(Lexer& lexer, std::string_view field, FieldType type, bool bracketed, Value& value, Report& report) {
    using Kind = FieldType::Kind;
    if (type.kind == Kind::real) {
        const bool is_position = type.width == 3 && field != "vector";
        read_numbers(lexer, value.reals, [&] { return read_unusual_real(lexer, is_position, report); });
    } else if (type.kind == Kind::integer || type.kind == Kind::image) {
        read_numbers(lexer, value.integers, [&] { return read_unusual_integer(lexer); });
    } else if (type.kind == Kind::words) {
        value.texts = read_words(lexer);
    } else {
        for (bool more = !bracketed || !lexer.peek().is("]"); more; more = bracketed && !lexer.peek().is("]")) {
            if (type.kind == Kind::boolean) {
                value.integers.push_back(read_boolean(lexer));
            } else {
                value.texts.push_back(lexer.name("a string"));
            }
        }
    }
}

}  // namespace

bool starts_number(const Token& token) {
    if (token.kind != Token::Kind::word) return false;
    const char first = token.text[0];
    return is_digit(first) || first == '-' || first == '+' || first == '.' || token.is("nan") || token.is("inf");
}

std::vector<std::string> read_words(Lexer& lexer) {
    std::string text = lexer.name("a keyword");
    for (bool open = text.starts_with('(') && !text.ends_with(')'); open; open = !text.ends_with(')')) {
        text += ' ';
        text += lexer.name("')'");
    }
    std::ranges::replace_if(text, [](char c) { return c == '(' || c == '|' || c == ')'; }, ' ');
    const std::vector<std::string_view> words = split_words(text);
    return {words.begin(), words.end()};
}

void read_value(Lexer& lexer, std::string_view field, FieldType type, Value& value, Report& report) {
    using Kind = FieldType::Kind;
    const bool numeric = type.kind == Kind::real || type.kind == Kind::integer || type.kind == Kind::image;
    const bool bracketed = lexer.accept("[");
    if (numeric && !bracketed && !starts_number(lexer.peek())) lexer.fail_expecting("a number");
    const std::size_t begin = lexer.peek().offset;
    read_items(lexer, field, type, bracketed, value, report);
    if (bracketed && !lexer.accept("]")) lexer.fail_expecting(numeric ? "a number or ']'" : "']'");
    if (lexer.at_end()) lexer.fail_expecting("'}'");

    if (type.kind == Kind::image) check_image(value);
    if (type.kind == Kind::integer) check_count(value.integers.size(), field, type, value.place);
    if (type.kind == Kind::real) {
        if (value.reals.size() > type.width) check_commas(lexer, value, begin, type, report);
        check_count(value.reals.size(), field, type, value.place);
    }
}

}  // namespace kiln::vrml
