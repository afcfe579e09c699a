#include <gtest/gtest.h>

#include "cookers/image/cook_texture.h"
#include "cookers/model/cook_model.h"
#include "formats/pack/io/linker.h"
#include "formats/pack/io/verify.h"
#include "formats/pack/model_view.h"
#include "formats/pack/texture_view.h"
#include "tests/support/importing.h"

namespace kiln {
namespace {

std::vector<pack::NamedAsset> small_assets() {
    Diagnostics diagnostics;
    CookedModel model = cook_model(test::import_files(test::case_files("obj-bom"), "model.obj").scene, {}, diagnostics);
    const auto load = [](const ImageExpression&) { return make_image(4, 4, 3); };
    return {{"model.obj", std::move(model.asset), {"paint.png"}},
            {"paint.png", cook_texture(model.textures.at(0), {}, load, diagnostics)}};
}

Diagnostics faults_of(const Bytes& bytes) {
    Diagnostics faults;
    try {
        pack::verify({"a.kpak", Blob::copy(bytes)}, faults);
    } catch (const Error& error) {
        faults.add(error.diagnostic());
    }
    return faults;
}

// As a game would, with no look at the hashes. Returns how many corners were read.
std::size_t use_everything(const Bytes& bytes) {
    const pack::Reader reader(bytes);
    std::size_t corners = 0;
    for (const pack::AssetEntry& asset : reader.assets()) {
        if (asset.type == pack::AssetType::texture) pack::open_texture(reader, asset);
        if (asset.type != pack::AssetType::model) continue;
        const pack::ModelView model = pack::open_model(reader, asset);
        for (const pack::MeshView& mesh : model.meshes) {
            for (const pack::Draw& draw : pack::slice(model.draws, mesh.levels[0].draws)) {
                for (const std::uint32_t vertex : pack::triangle_list(mesh, draw)) {
                    for (const pack::VertexAttribute& attribute : mesh.attributes) model.read(attribute, vertex);
                    ++corners;
                }
            }
        }
    }
    return corners;
}

}  // namespace

TEST(Pack, LinkingIgnoresOrderAlignsChunksAndSharesEqualOnes) {
    std::vector<pack::NamedAsset> assets = small_assets();
    assets.push_back({"copy.png", assets[1].data});
    const Bytes bytes = pack::to_bytes(pack::link(assets));
    std::ranges::reverse(assets);
    EXPECT_EQ(pack::to_bytes(pack::link(assets)), bytes);
    EXPECT_TRUE(faults_of(bytes).all().empty());
    const pack::Reader reader(bytes);
    const auto first_mip = [&](const char* name) {
        return reader.find_chunk(*reader.find(name), pack::mip_chunk)->offset;
    };
    EXPECT_EQ(first_mip("copy.png"), first_mip("paint.png"));
    EXPECT_EQ(first_mip("copy.png") % 64, 0);
}

TEST(Pack, EveryCutIsALocatedError) {
    Bytes bytes = pack::to_bytes(pack::link(small_assets()));
    while (!bytes.empty()) {
        bytes.pop_back();
        const Diagnostics faults = faults_of(bytes);
        ASSERT_EQ(faults.all().size(), 1) << bytes.size();
        ASSERT_TRUE(faults.all()[0].location.offset);
    }
}

TEST(Pack, VerifyNoticesEveryChangedByteAndTheReaderSurvivesIt) {
    const Bytes sound = pack::to_bytes(pack::link(small_assets()));
    ASSERT_EQ(use_everything(sound), 6);
    for (std::size_t at = 0; at < sound.size(); ++at) {
        for (const std::uint8_t change : {0x01, 0xFF}) {
            Bytes damaged = sound;
            damaged[at] ^= change;
            ASSERT_TRUE(faults_of(damaged).has(Severity::error)) << at;
            try {
                use_everything(damaged);
            } catch (const pack::FormatError& error) {
                ASSERT_LE(error.offset(), sound.size());
            }
        }
    }
}

TEST(Pack, UnknownChunksAndAssetsAreSkippedUnlessRequired) {
    std::vector<pack::NamedAsset> assets = small_assets();
    const pack::ChunkData later{
        .kind = pack::ChunkKind{pack::four_cc("NEW!")}, .size = 3, .stored = Blob::own(Bytes{1, 2, 3})};
    assets[0].data.chunks.push_back(later);
    assets.push_back({"sound.ogg", {pack::AssetType{pack::four_cc("NEW!")}, {later}}});
    Bytes bytes = pack::to_bytes(pack::link(assets));
    EXPECT_TRUE(faults_of(bytes).all().empty());
    EXPECT_EQ(use_everything(bytes), 6);

    const pack::Reader reader(bytes);
    const auto* entry = reinterpret_cast<const std::uint8_t*>(reader.find_chunk(reader.assets()[0], later.kind));
    bytes[static_cast<std::size_t>(entry - bytes.data()) + offsetof(pack::ChunkEntry, required)] = 1;
    EXPECT_THROW(use_everything(bytes), pack::FormatError);
}

TEST(Pack, ANewerMajorVersionAndAMissingTextureAreNamed) {
    std::vector<pack::NamedAsset> assets = small_assets();
    Bytes bytes = pack::to_bytes(pack::link(assets));
    bytes[offsetof(pack::Header, major_version)] = 2;
    EXPECT_NE(faults_of(bytes).all().at(0).message.find("version 2"), std::string::npos);
    assets.pop_back();
    EXPECT_NE(faults_of(pack::to_bytes(pack::link(assets))).all().at(0).message.find("paint.png"), std::string::npos);
}

}  // namespace kiln
