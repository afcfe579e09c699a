#pragma once

#include <cstdint>

#include "formats/base/strings.h"
#include "importers/common/scan_decimal.h"
#include "importers/idtech/md5/md5_text.h"

namespace kiln::idtech {

// Reads the long runs of numbers that make up nearly all of an MD5 file, faster than the Lexer. Whatever
// is not plainly spelled, such as a comment or a fault, it hands to the lexer, so the results and errors are the same.
class Md5Cursor {
public:
    explicit Md5Cursor(Lexer& lexer)
        : lexer_(lexer),
          begin_(lexer.file().text().data()),
          end_(begin_ + lexer.file().text().size()),
          at_(begin_ + lexer.peek().offset) {}

    // Moves the lexer to where the cursor is. Call it before going on with the lexer.
    Lexer& sync() {
        lexer_.seek(static_cast<std::size_t>(at_ - begin_));
        return lexer_;
    }

    // Of the next token.
    std::size_t offset() {
        skip_space();
        if (at_ != end_ && *at_ == '/') at_ = begin_ + sync().peek().offset;
        return static_cast<std::size_t>(at_ - begin_);
    }

    // `keyword N`, which starts item `index` of `count`. The game goes by the order of items and not by their numbers.
    void begin_item(std::string_view keyword, std::uint32_t index, std::uint32_t count) {
        skip_space();
        if (std::string_view(at_, end_).starts_with(keyword) && ends_word(at_ + keyword.size())) {
            at_ += keyword.size();
        } else {
            expect_md5_item(sync(), keyword, index, count);
            follow_sync();
        }
        this->index();
    }

    void expect(char bracket) {
        skip_space();
        if (at_ != end_ && *at_ == bracket) {
            ++at_;
            return;
        }
        sync().expect({&bracket, 1});
        follow_sync();
    }

    std::uint32_t index() {
        constexpr std::ptrdiff_t digits_that_fit = 9;
        skip_space();
        std::uint32_t value = 0;
        const char* stop = add_digits(at_, end_, value);
        if (stop != at_ && stop - at_ <= digits_that_fit && ends_word(stop)) {
            at_ = stop;
            return value;
        }
        value = sync().index();
        follow_sync();
        return value;
    }

    float real() {
        skip_space();
        float value = 0;
        if (const char* stop = scan_decimal(at_, end_, value); stop && ends_word(stop)) {
            at_ = stop;
            return value;
        }
        value = sync().real();
        follow_sync();
        return value;
    }

private:
    static bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
    bool ends_word(const char* at) const { return at != end_ && (is_blank(*at) || *at == ')'); }
    void follow_sync() { at_ = begin_ + lexer_.peek().offset; }
    void skip_space() {
        const char* at = at_;
        while (at != end_ && is_blank(*at)) ++at;
        at_ = at;
    }

    Lexer& lexer_;
    const char* begin_;
    const char* end_;
    const char* at_;
};

}  // namespace kiln::idtech
