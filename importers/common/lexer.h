#pragma once

#include <array>
#include <string>

#include "importers/common/text_file.h"

namespace kiln {

// What sets one text format's tokens apart from another's.
struct Dialect {
    std::string_view punctuation = "{}";  // each is a token of its own, with or without spaces round it
    bool hash_comments = false;           // # to the end of the line
    bool slash_comments = false;          // // and /* */
    bool commas_are_space = false;
    bool decimal_commas = false;     // real() reads "1,5" as 1.5
    bool string_escapes = false;     // \" and \\ ; any other backslash is kept
    bool multiline_strings = false;  // if not, a string left open ends with its line
};

struct Token {
    enum class Kind : std::uint8_t { end, word, string, punctuation };
    Kind kind = Kind::end;
    std::string_view text;  // a string's is without its quotes, and with its escapes
    std::size_t offset = 0;
    bool starts_line = false;

    // Whether this is that keyword, in any letter case, or that punctuation. Never true of a string.
    bool is(std::string_view keyword) const;
};

// The one tokeniser for text formats. A word is a run of anything but spaces, punctuation, quotes and comments.
// Methods that expect something throw a located Error if it is not there. The file must outlive the lexer.
class Lexer {
public:
    // Reads the text from `begin` up to `end`.
    Lexer(const TextFile& file, const Dialect& dialect, std::size_t begin = 0,
          std::size_t end = std::string_view::npos);

    const Token& peek() const { return ahead_; }
    Token next();
    bool at_end() const { return ahead_.kind == Token::Kind::end; }
    bool at_line_end() const { return at_end() || ahead_.starts_line; }
    // Takes the next token if it is(keyword).
    bool accept(std::string_view keyword);
    void expect(std::string_view keyword);

    // A word or a string. `what` completes "expected ...".
    std::string name(std::string_view what = "a name");
    float real();
    // For where a format has a use for NaN and infinity.
    float real_or_not_finite();
    std::int64_t integer();
    // An integer from 0 to 2^31 - 1.
    std::uint32_t index();
    // An index() that is refused if the text left could not hold that many items. `what` is plural.
    std::uint32_t count(std::string_view what);

    // Having read an opening bracket, skips past its match.
    void skip_block(char open = '{', char close = '}');
    // The text from the next token to the end of the current line, as written and trimmed. Comments are part of it.
    std::string_view rest_of_line();

    // Both apply from the next token on.
    void set_dialect(const Dialect& dialect);
    void seek(std::size_t offset);

    const TextFile& file() const { return *file_; }
    Location locate(const Token& token) const { return file_->locate(token.offset); }
    Location here() const { return locate(ahead_); }
    // "expected <what> but found <the next token>"
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    enum class CharClass : std::uint8_t { word, space, line_end, punctuation, quote, hash, slash };

    CharClass class_at(std::size_t at) const { return classes_[static_cast<unsigned char>(text_[at])]; }
    bool starts_slash_comment(std::size_t at) const;
    std::size_t line_end(std::size_t from) const;
    void skip_space();
    void scan();
    void scan_string();
    void scan_word();

    const TextFile* file_;
    std::string_view text_;
    Dialect dialect_;
    std::array<CharClass, 256> classes_{};
    std::size_t consumed_ = 0;  // the end of the last token taken
    std::size_t position_ = 0;  // the end of `ahead_`
    Token ahead_;
};

}  // namespace kiln
