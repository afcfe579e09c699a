#include "importers/archives/archive_tree.h"

#include <gtest/gtest.h>

#include <thread>

#include "formats/base/file_source.h"
#include "tests/support/test_files.h"

namespace kiln::test {
namespace {

TEST(ArchiveTree, ManyThreadsReadOneArchive) {
    MemoryTree disk(case_files("md3-pk3"));
    ArchiveTree tree(disk);
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 4; ++thread) {
        threads.emplace_back([&] {
            FileSource files(tree);
            for (int i = 0; i < 50; ++i) {
                EXPECT_EQ(files.find_file("baseq3", "PAK0.pk3/textures/shape/paint.tga"),
                          "baseq3/pak0.pk3/textures/shape/Paint.TGA");
                EXPECT_EQ(files.read("baseq3/pak0.pk3/scripts/shape.shader").size(), 59U);
            }
        });
    }
}

TEST(ArchiveTree, AFolderNamedLikeAnArchiveStaysAFolder) {
    MemoryTree disk(Files{{"a.pk3/b.txt", "text"}});
    ArchiveTree tree(disk);
    EXPECT_EQ(tree.read("a.pk3/b.txt").text(), "text");
    EXPECT_EQ(tree.list("c.pk3"), nullptr);
}

TEST(ArchiveTree, DamageIsNeverReadAsData) {
    const std::string whole = case_files("md3-pk3").at("baseq3/pak0.pk3");
    const auto read_script = [](const std::string& archive) -> std::optional<std::string> {
        MemoryTree disk(Files{{"a.zip", archive}});
        try {
            return std::string(ArchiveTree(disk).read("a.zip/scripts/shape.shader").text());
        } catch (const Error& error) {
            EXPECT_TRUE(error.diagnostic().location.file.starts_with("a.zip"));
            return std::nullopt;
        }
    };
    const std::string script = read_script(whole).value();
    for (std::size_t at = 0; at < whole.size(); ++at) {
        EXPECT_EQ(read_script(whole.substr(0, at)), std::nullopt) << "cut at " << at;
        std::string changed = whole;
        changed[at] = static_cast<char>(~changed[at]);
        EXPECT_EQ(read_script(changed).value_or(script), script) << "changed at " << at;
    }
}

}  // namespace
}  // namespace kiln::test
