#include "importers/idtech/materials/doom_material.h"

#include <algorithm>
#include <array>

#include "importers/idtech/materials/doom_expression.h"
#include "importers/idtech/materials/doom_image.h"
#include "importers/idtech/materials/time_expression.h"

namespace kiln::idtech {
namespace {

// These steer the game's physics, sound, shadows, lights or editor, and not how a surface looks.
constexpr std::string_view material_flags =
    "noShadows noSelfShadow forceShadows noPortalFog noOverlays forceOverlays forceOpaque noFog mirror fogLight "
    "blendLight ambientLight unsmoothedTangents suppressInSubview portalSky solid nonsolid water playerclip "
    "monsterclip moveableclip ikclip blood trigger aassolid aasobstacle flashlight_trigger nullNormal areaportal "
    "qer_nocarve discrete noFragment slick collision noimpact nodamage ladder nosteps metal stone flesh wood cardboard "
    "liquid glass plastic ricochet surftype10 surftype11 surftype12 surftype13 surftype14 surftype15 mikktspace";
constexpr std::string_view material_lines =
    "qer_editorimage description renderbump renderbumpflat guisurf sort decalInfo spectrum polygonOffset "
    "lightFalloffImage stereoEye materialType qer_trans";
constexpr std::string_view stage_flags =
    "linear highquality uncompressed forceHighQuality nopicmip ignoreAlphaTest uncompressedCubeMap";
// A stage with one of these shows what only the running game can make.
constexpr std::string_view unsupported_stage_lines =
    "program vertexProgram fragmentProgram vertexParm vertexParm2 fragmentMap megaTexture videoMap soundMap "
    "remoteRenderMap mirrorRenderMap xrayRenderMap";

std::optional<StageUse> lit_use(const Token& word) {
    if (word.is("diffusemap")) return StageUse::diffuse;
    if (word.is("bumpmap")) return StageUse::bump;
    if (word.is("specularmap")) return StageUse::specular;
    return std::nullopt;
}

std::optional<Wrap> wrap_named(const Token& word) {
    if (word.is("noclamp")) return Wrap::repeat;
    if (word.is("clamp")) return Wrap::clamp;
    if (word.is("zeroclamp") || word.is("alphazeroclamp")) return Wrap::clamp_to_black;
    return std::nullopt;
}

class DoomMaterialParser {
public:
    DoomMaterialParser(const Declaration& declaration, GameFiles& game)
        : diagnostics_(game.diagnostics()),
          body_(declaration.body(diagnostics_)),
          lexer_(body_, material_dialect),
          script_{.material = {.name = declaration.name()}, .location = body_.locate(0), .added_stages_glow = true},
          expressions_(lexer_, game, script_.material.tables) {}

    ScriptedMaterial parse() {
        while (!lexer_.at_end()) {
            read_statements(lexer_, material_dialect, script_, diagnostics_,
                            [&](const Token& keyword) { return read_material_statement(keyword); });
        }
        for (Stage& stage : script_.stages) {
            stage.layer.writes_depth &= stage.layer.destination == BlendFactor::zero &&
                                        stage.layer.source == BlendFactor::one && !script_.translucent;
        }
        return std::move(script_);
    }

private:
    bool read_material_statement(const Token& keyword) {
        if (keyword.is("{")) {
            read_stage(keyword);
        } else if (const std::optional<StageUse> use = lit_use(keyword)) {
            begin_stage(keyword);
            stage_.use = *use;
            read_map();
            end_stage();
        } else if (const std::optional<Wrap> wrap = wrap_named(keyword)) {
            default_wrap_ = *wrap;
        } else if (keyword.is("twoSided") || keyword.is("backSided")) {
            script_.material.sides = keyword.is("twoSided") ? Sides::both : Sides::back;
        } else if (keyword.is("translucent")) {
            script_.translucent = true;
        } else if (keyword.is("deform")) {
            diagnostics_.dropped(lexer_.locate(keyword), "deformations of a surface by its material");
            skip_statement(lexer_);
        } else if (is_any_of(keyword, material_lines)) {
            skip_arguments();
        } else {
            return keyword.is("DECAL_MACRO") || is_any_of(keyword, material_flags);
        }
        return true;
    }

    // A whole material may stand on one line, so this stops at a word that changes how it looks.
    void skip_arguments() {
        while (!lexer_.at_line_end() &&
               !is_any_of(lexer_.peek(), "{ } diffusemap bumpmap specularmap twoSided backSided translucent")) {
            lexer_.next();
        }
    }

    void begin_stage(const Token& first) {
        stage_ = {.texture = {.wrap_u = default_wrap_, .wrap_v = default_wrap_}, .location = lexer_.locate(first)};
        stage_is_supported_ = true;
    }

    void read_stage(const Token& brace) {
        begin_stage(brace);
        read_statements(lexer_, material_dialect, script_, diagnostics_, [&](const Token& keyword) {
            return read_image_statement(keyword) || read_color_statement(keyword) || read_uv_statement(keyword) ||
                   read_state_statement(keyword);
        });
        end_stage();
    }

    void end_stage() {
        if (constant_value(stage_.layer.condition, 1) == 0.0F) return;
        if (!stage_is_supported_) {
            diagnostics_.dropped(stage_.location, "stages that need a GPU program, a video or a rendered view");
            return;
        }
        if (!stage_.has_image) {
            diagnostics_.warn(stage_.location, "bad-material", "a stage of '{}' has no image; leaving it out",
                              script_.material.name);
            script_.faulty = true;
            return;
        }
        // The game's normal maps have green pointing down the image.
        if (stage_.use == StageUse::bump) stage_.texture.image = apply(ImageOp::invert_green, stage_.texture.image);
        // The step that is written last acts first.
        std::ranges::reverse(stage_.layer.uv_steps);
        script_.stages.push_back(std::move(stage_));
    }

    void read_map() {
        stage_is_supported_ &= !is_rendered_image(lexer_.peek().text);
        const Location location = lexer_.here();
        stage_.texture.image = read_image_program(lexer_);
        stage_.has_image = true;
        stage_.location = location;
    }

    bool read_image_statement(const Token& keyword) {
        TextureUse& texture = stage_.texture;
        if (keyword.is("map")) {
            read_map();
        } else if (keyword.is("cubeMap") || keyword.is("cameraCubeMap")) {
            stage_.location = lexer_.here();
            texture.image = cube_image(lexer_.name("the name of a cube map"), keyword.is("cameraCubeMap"));
            texture.mapping = Mapping::cube_world;
            stage_.has_image = true;
        } else if (keyword.is("texGen")) {
            // A cube map is always read by reflection, and a flat image always by its coordinates.
            if (!lexer_.accept("reflect")) {
                diagnostics_.dropped(lexer_.locate(keyword), "kinds of texGen other than 'reflect'");
                skip_statement(lexer_);
            }
        } else if (const std::optional<Wrap> wrap = wrap_named(keyword)) {
            texture.wrap_u = texture.wrap_v = *wrap;
        } else if (keyword.is("nearest")) {
            texture.nearest = true;
        } else if (is_any_of(keyword, unsupported_stage_lines)) {
            stage_is_supported_ = false;
            skip_statement(lexer_);
        } else {
            return false;
        }
        return true;
    }

    bool read_color_statement(const Token& keyword) {
        std::array<TimeExpression, 4>& color = stage_.layer.color;
        constexpr auto channel_names = std::to_array<std::string_view>({"red", "green", "blue", "alpha"});
        for (std::size_t i = 0; i < color.size(); ++i) {
            if (!keyword.is(channel_names[i])) continue;
            color[i] = expressions_.read();
            return true;
        }
        if (keyword.is("rgb") || keyword.is("rgba")) {
            std::fill_n(color.begin(), keyword.text.size(), expressions_.read());
        } else if (keyword.is("color")) {
            for (std::size_t i = 0; i < color.size(); ++i) {
                if (i > 0) lexer_.expect(",");
                color[i] = expressions_.read();
            }
        } else if (keyword.is("colored")) {
            color = {};
        } else if (keyword.is("vertexColor")) {
            stage_.layer.vertex_color = true;
        } else if (keyword.is("inverseVertexColor")) {
            // With the white vertices that MD5 and MD3 have, this stage is black.
            diagnostics_.dropped(lexer_.locate(keyword), "stages weighted by inverse vertex colours");
            stage_.layer.condition = constant_expression(0);
        } else {
            return false;
        }
        return true;
    }

    bool read_uv_statement(const Token& keyword) {
        UvStep step;
        if (keyword.is("scale")) {
            step.op = UvOp::scale;
        } else if (keyword.is("centerScale")) {
            step.op = UvOp::center_scale;
        } else if (keyword.is("shear")) {
            step.op = UvOp::shear;
        } else if (keyword.is("rotate")) {
            step.op = UvOp::rotate;
        } else if (!keyword.is("scroll") && !keyword.is("translate")) {
            return false;
        }
        step.a = expressions_.read();
        if (step.op != UvOp::rotate) {
            lexer_.expect(",");
            step.b = expressions_.read();
        }
        stage_.layer.uv_steps.push_back(std::move(step));
        return true;
    }

    bool read_state_statement(const Token& keyword) {
        Layer& layer = stage_.layer;
        constexpr auto masks = std::to_array<std::pair<std::string_view, std::uint8_t>>(
            {{"maskRed", 0xE}, {"maskGreen", 0xD}, {"maskBlue", 0xB}, {"maskAlpha", 0x7}, {"maskColor", 0x8}});
        for (const auto& [name, kept] : masks) {
            if (!keyword.is(name)) continue;
            layer.channel_mask &= kept;
            return true;
        }
        if (keyword.is("blend")) {
            read_blend();
        } else if (keyword.is("if")) {
            layer.condition = expressions_.read();
        } else if (keyword.is("alphaTest")) {
            layer.alpha_reference = expressions_.read();
            layer.alpha_test = AlphaTest::greater;
        } else if (keyword.is("maskDepth")) {
            layer.writes_depth = false;
        } else if (keyword.is("name") || keyword.is("privatePolygonOffset")) {
            skip_statement(lexer_);
        } else {
            return is_any_of(keyword, stage_flags);
        }
        return true;
    }

    void read_blend() {
        if (const std::optional<StageUse> use = lit_use(lexer_.peek())) {
            lexer_.next();
            stage_.use = *use;
        } else {
            read_blend_function(lexer_, stage_.layer);
        }
    }

    Diagnostics& diagnostics_;
    const TextFile body_;
    Lexer lexer_;
    ScriptedMaterial script_;
    ExpressionReader expressions_;
    Wrap default_wrap_ = Wrap::repeat;
    Stage stage_;
    bool stage_is_supported_ = true;
};

}  // namespace

ScriptedMaterial parse_doom_material(const Declaration& declaration, GameFiles& game) {
    return DoomMaterialParser(declaration, game).parse();
}

}  // namespace kiln::idtech
