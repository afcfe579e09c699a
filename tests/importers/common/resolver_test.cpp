#include "importers/common/resolver.h"

#include <gmock/gmock.h>

#include "importers/image/read_image.h"
#include "tests/support/test_files.h"

namespace kiln {
namespace {

struct Lookup {
    std::optional<std::string> found;
    Diagnostics diagnostics;
    Observations observations;
};

// As the library art/barn/lib/barn.mtl of a model in art/barn, with the root "game".
Lookup look_up(std::string_view name, std::initializer_list<std::string> paths) {
    test::Files files;
    for (const std::string& path : paths) files[path];
    test::MemoryTree tree(files);
    Lookup lookup;
    FileSource source(tree, &lookup.observations);
    lookup.found = Resolver(source, lookup.diagnostics, "art/barn", {"game"})
                       .find(name, {"art/barn/lib/barn.mtl"}, image_extensions);
    return lookup;
}

}  // namespace

TEST(Resolver, RepairsNamesFromOtherMachines) {
    for (const char* name :
         {R"(maps\roof 1.png)", R"("D:\art\barn\MAPS\Roof 1.PNG")", R"(\\server\share\maps\roof 1.png)",
          "file:///C:/farm/maps/roof%201.png", "/farm/scenes/maps//./roof 1.png", "maps/roof 1.tga", "maps/roof 1"}) {
        EXPECT_EQ(look_up(name, {"art/barn/maps/roof 1.png", "art/barn/roof 1.png"}).found, "art/barn/maps/roof 1.png")
            << name;
    }
}

TEST(Resolver, SearchesInTheDocumentedOrder) {
    const std::vector<std::string> order = {"art/barn/lib/x/a.png", "art/barn/x/a.png", "game/x/a.png",
                                            "art/barn/lib/a.png",   "game/a.png",       "art/barn/textures/a.png",
                                            "art/images/a.png",     "art/barn/x/a.tga", "art/barn/x/a.jpg"};
    for (std::size_t i = 0; i + 1 < order.size(); ++i)
        EXPECT_EQ(look_up("x/a.png", {order[i + 1], order[i]}).found, order[i]);
}

TEST(Resolver, PrefersExactCaseAndAcceptsAnyCaseOrAccentForm) {
    EXPECT_EQ(look_up("a.png", {"art/barn/A.png", "art/barn/a.png"}).found, "art/barn/a.png");
    EXPECT_EQ(look_up("x/a.png", {"art/barn/x/b.png", "art/barn/X/a.png"}).found, "art/barn/X/a.png");
    EXPECT_EQ(look_up("TÜR.png", {"art/barn/tu\u0308r.png"}).found, "art/barn/tu\u0308r.png");
}

TEST(Resolver, NeverLooksUpAnAbsolutePathOnTheHost) {
    EXPECT_FALSE(look_up("/elsewhere/a.png", {"/elsewhere/a.png"}).found);
}

TEST(Resolver, RecordsAndReportsWhatItDidNotFind) {
    const Lookup lookup = look_up("a.png", {"game/a.png"});
    EXPECT_EQ(lookup.observations.at({Question::Kind::file, "art/barn", "a.png"}), Hash{});
    EXPECT_NE(lookup.observations.at({Question::Kind::file, "game", "a.png"}), Hash{});
    EXPECT_THAT(lookup.diagnostics.all().at(0).message, testing::HasSubstr("art/barn/lib/a.png, art/barn/a.png"));
}

}  // namespace kiln
