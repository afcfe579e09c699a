#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "importers/common/hierarchy.h"
#include "importers/common/lexer.h"
#include "importers/common/scan_decimal.h"
#include "tests/support/importing.h"

namespace kiln {
namespace {

TextFile text_of(const std::string& bytes) {
    return {"a.txt", Blob::copy(bytes_of(bytes))};
}

template <class Unit>
std::string encoded(std::basic_string_view<Unit> text, bool big_endian) {
    std::string bytes;
    for (const Unit unit : text) {
        for (std::size_t i = 0; i < sizeof(Unit); ++i)
            bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - i : i));
    }
    return bytes;
}

std::vector<std::string> tokens_of(const std::string& text, const Dialect& dialect) {
    const TextFile file = text_of(text);
    std::vector<std::string> tokens;
    for (Lexer lexer(file, dialect); !lexer.at_end();) tokens.emplace_back(lexer.next().text);
    return tokens;
}

}  // namespace

TEST(TextFile, EveryEncodingGivesTheSameText) {
    const std::string expected = "o Tür €𝄞\n";
    for (const bool big_endian : {false, true}) {
        for (const std::size_t without_mark : {0, 1}) {
            EXPECT_EQ(
                text_of(encoded(std::u16string_view(u"\uFEFFo Tür €𝄞\n").substr(without_mark), big_endian)).text(),
                expected);
            EXPECT_EQ(
                text_of(encoded(std::u32string_view(U"\uFEFFo Tür €𝄞\n").substr(without_mark), big_endian)).text(),
                expected);
        }
    }
    EXPECT_EQ(text_of("\xEF\xBB\xBF" + expected).text(), expected);
    EXPECT_EQ(text_of(expected + "\x1A").text(), expected);
    EXPECT_EQ(text_of("T\xFCr \x80\nTür").text(), "Tür €\nTür");
}

TEST(TextFile, CountsLinesOfEveryKindAndColumnsInCharacters) {
    const TextFile file = text_of("a\r\nb\rc\nüx");
    EXPECT_EQ(to_string(file.locate(9)), "a.txt:4:2");
    EXPECT_EQ(to_string(file.locate(3)), "a.txt:2:1");
    EXPECT_EQ(to_string(file.locate(5)), "a.txt:3:1");
}

TEST(Numbers, ReadsWhatExportersWriteAndNothingElse) {
    EXPECT_EQ(parse_real("+1"), 1.0F);
    EXPECT_EQ(parse_real("-.5"), -0.5F);
    EXPECT_EQ(parse_real("5."), 5.0F);
    EXPECT_EQ(parse_real("1e-005"), 1e-5F);
    EXPECT_EQ(parse_real("1,25", true), 1.25F);
    EXPECT_TRUE(std::isnan(*parse_real("-1.#IND")));
    for (const char* word : {"", "+", "+-1", "1,25", "1.2.3", "12abc", "0x10"}) EXPECT_FALSE(parse_real(word)) << word;
    EXPECT_FALSE(parse_real("1,234.5", true));
    EXPECT_EQ(parse_integer("0xFF000080"), 0xFF000080);
    for (const char* word : {"", "-", "--1", "1.0", "99999999999999999999"}) EXPECT_FALSE(parse_integer(word)) << word;
}

TEST(Numbers, TheQuickPathRoundsAsTheCLibraryDoes) {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 20000; ++trial) {
        std::string word = std::to_string(random() >> random() % 64);
        word.insert(1 + random() % word.size(), ".");
        if (trial % 7 == 0) word += "E-3";
        float value = 0;
        ASSERT_EQ(scan_decimal(word.data(), word.data() + word.size(), value), word.data() + word.size());
        ASSERT_EQ(value, std::strtof(word.c_str(), nullptr)) << word;
    }
}

TEST(Lexer, DialectsChooseCommentsAndPunctuation) {
    using Words = std::vector<std::string>;
    EXPECT_EQ(tokens_of("a/b//c\n(1e-3-x)/*}*/\"s\\\"", {.punctuation = "()-", .slash_comments = true}),
              (Words{"a/b", "(", "1e-3", "-", "x", ")", "s\\"}));
    EXPECT_EQ(tokens_of("p[1,2]#c\r\"#\\\"\" 1.#QNAN",
                        {.punctuation = "[]", .hash_comments = true, .commas_are_space = true, .string_escapes = true}),
              (Words{"p", "[", "1", "2", "]", "#\\\"", "1.#QNAN"}));
}

TEST(Lexer, ErrorsSayWhereAndWhat) {
    const TextFile file = text_of("count\n  many 99999999");
    Lexer lexer(file, {});
    lexer.expect("COUNT");
    EXPECT_EQ(to_string(test::error_of([&] { lexer.real(); })),
              "a.txt:2:3: error: expected a number but found 'many' [syntax]");
    lexer.next();
    EXPECT_EQ(test::error_of([&] { lexer.count("things"); }).code, "cut-short");
}

TEST(Hierarchy, PutsParentsFirstAndBreaksEachLoopOnce) {
    const ParentsFirst sorted = sort_parents_first(std::vector<std::uint32_t>{2, no_index, 1, 4, 3, 5});
    EXPECT_EQ(sorted.order, (std::vector<std::uint32_t>{1, 2, 0, 4, 3, 5}));
    EXPECT_EQ(sorted.loops, (std::vector<std::uint32_t>{4, 5}));
}

}  // namespace kiln
