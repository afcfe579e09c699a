#include <gtest/gtest.h>

#include <atomic>

#include "formats/base/byte_reader.h"
#include "formats/base/glob.h"
#include "formats/base/json.h"
#include "formats/base/parallel.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "tests/support/importing.h"

namespace kiln {

TEST(Paths, FoldWithoutAskingTheSystem) {
    EXPECT_EQ(normal_path("./a//b/../c/"), "a/c");
    EXPECT_EQ(normal_path("a/../.."), "..");
    EXPECT_EQ(normal_path("/../a"), "/a");
    EXPECT_EQ(parent_folder("a"), ".");
    EXPECT_EQ(parent_folder(".."), "../..");
    EXPECT_EQ(file_extension("a.b/C.OBJ"), ".obj");
    EXPECT_EQ(file_extension("a.b/.hidden"), "");
    EXPECT_EQ(relative_path("a/b/c", "a/d"), "../b/c");
}

TEST(Glob, MatchesAsDocumented) {
    for (const char* pattern :
         {"*.obj", "*.{ase,OBJ}", "barn.???", "props", "props/", "props/old", "props/**", "**/barn.obj",
          "props/*/[a-c]*.obj", "props\\old\\*", "props/**.obj", "./props/**/old/*"}) {
        EXPECT_TRUE(matches_glob(pattern, "props/old/barn.obj")) << pattern;
    }
    for (const char* pattern : {"*.ase", "props/*.obj", "props/*", "old/**", "prop", "barn"}) {
        EXPECT_FALSE(matches_glob(pattern, "props/old/barn.obj")) << pattern;
    }
}

TEST(Diagnostics, FoldRepeatsAndKeepControlCharactersOffTheTerminal) {
    Diagnostics diagnostics;
    diagnostics.warn({"a.obj", 3, 1}, "odd", "name '{}'", "ü\x1b[2J\xC2\x9B\xFF");
    diagnostics.warn({"a.obj", 9, 1}, "odd", "name '{}'", "ü\x1b[2J\xC2\x9B\xFF");
    ASSERT_EQ(diagnostics.all().size(), 1);
    EXPECT_EQ(to_string(diagnostics.all()[0]), R"(a.obj:3:1: warning: name 'ü\x1b[2J\xc2\x9b\xff' (2 times) [odd])");
}

TEST(Json, TextStaysText) {
    EXPECT_EQ(Json::object({{"a\"", "\\\n\xFF"}, {"n", Json::array({0.1F, 2, true, Json()})}}).compact(),
              "{\"a\\\"\":\"\\\\\\n\uFFFD\",\"n\":[0.1,2,true,null]}");
}

TEST(ByteReader, ReadsBothOrdersAndLocatesTheEnd) {
    const Bytes bytes = {1, 2, 3, 4, 5};
    EXPECT_EQ(ByteReader(bytes, "f").u32(), 0x04030201);
    ByteReader reader(bytes, "f", std::endian::big);
    EXPECT_EQ(reader.u16(), 0x0102);
    EXPECT_EQ(test::error_of([&] { reader.u32(); }).location.offset, 2);
    EXPECT_EQ(test::error_of([&] { reader.records<std::uint64_t>(std::uint64_t{1} << 61, "things"); }).code,
              "cut-short");
}

TEST(Parallel, NestedLoopsVisitEachItemOnceAndTheLowestFailureWins) {
    for (const unsigned threads : {1U, 5U}) {
        set_thread_count(threads);
        std::vector<std::atomic<int>> visits(1000);
        parallel_for_each(10, [&](std::size_t outer) {
            parallel_for(100, 7, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i) ++visits[100 * outer + i];
            });
        });
        EXPECT_TRUE(std::ranges::all_of(visits, [](const std::atomic<int>& count) { return count == 1; }));
        const auto fail_from_40 = [](std::size_t i) {
            if (i >= 40) fail({}, "test", "{}", i);
        };
        EXPECT_EQ(test::error_of([&] { parallel_for_each(100, fail_from_40); }).message, "40");
    }
    set_thread_count(0);
}

}  // namespace kiln
