#include "importers/idtech/materials/quake_shader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/base/strings.h"
#include "importers/common/numbers.h"
#include "importers/idtech/materials/time_expression.h"

namespace kiln::idtech {
namespace {

constexpr Dialect shader_dialect{.punctuation = "{}()", .slash_comments = true, .decimal_commas = true};

constexpr std::string_view ignored_shader_lines =
    "sort nopicmip nomipmaps nomipmap polygonOffset tessSize skyParms fogParms light portal entityMergable clampTime "
    "cloudParms sky lightning noCompress allowCompress noFog imageMinDimension imageMaxDimension";
constexpr std::string_view ignored_stage_lines =
    "detail depthFunc depthFade normalFormat normalScale specularReflectance";

// With no lit surface to put it on, a highlight is drawn this faintly everywhere.
constexpr double highlight_stand_in = 0.2;

TimeExpression per_second(double rate) {
    return combine(TimeOp::multiply, seconds_expression(), constant_expression(rate));
}

UvStep fixed_step(UvOp op, double a, double b) {
    return {op, constant_expression(a), constant_expression(b)};
}

// (a s + c t + e, b s + d t + f) as steps: a shear and a scale, after a quarter turn if the diagonal is weak.
void add_affine_steps(std::vector<UvStep>& steps, glm::dvec2 s_axis, glm::dvec2 t_axis, glm::dvec2 shift) {
    steps.push_back(fixed_step(UvOp::translate, 0.5, 0.5));  // the next steps work about the centre
    if (std::abs(s_axis.x * t_axis.y) < std::abs(s_axis.y * t_axis.x)) {
        steps.push_back(fixed_step(UvOp::rotate, 0.25, 0));
        s_axis = -std::exchange(t_axis, s_axis);
    }
    const auto ratio = [](double a, double b) { return b == 0 ? 0 : a / b; };
    steps.push_back(fixed_step(UvOp::shear, ratio(t_axis.x, s_axis.x), ratio(s_axis.y, t_axis.y)));
    steps.push_back(fixed_step(UvOp::center_scale, s_axis.x, t_axis.y));
    steps.push_back(fixed_step(UvOp::translate, shift.x - 0.5, shift.y - 0.5));
}

class QuakeShaderParser {
public:
    QuakeShaderParser(const Declaration& declaration, Diagnostics& diagnostics)
        : diagnostics_(diagnostics),
          body_(declaration.body(diagnostics)),
          lexer_(body_, shader_dialect),
          script_{.material = {.name = declaration.name()}, .location = body_.locate(0)} {}

    ScriptedMaterial parse() {
        while (!lexer_.at_end()) {
            read_statements(lexer_, shader_dialect, script_, diagnostics_,
                            [&](const Token& keyword) { return read_shader_statement(keyword); });
        }
        if (no_draw_) {
            script_.stages.clear();
            script_.faulty = false;
        }
        return std::move(script_);
    }

private:
    bool read_shader_statement(const Token& keyword) {
        if (keyword.is("{")) {
            read_stage(keyword);
        } else if (keyword.is("cull")) {
            if (is_any_of(lexer_.peek(), "none disable twoSided")) script_.material.sides = Sides::both;
            if (is_any_of(lexer_.peek(), "back backSide backSided")) script_.material.sides = Sides::back;
            if (!lexer_.at_line_end() && lexer_.peek().kind == Token::Kind::word) lexer_.next();
        } else if (keyword.is("surfaceparm")) {
            no_draw_ |= equal_ignoring_case(argument("a surface parameter"), "nodraw");
        } else if (keyword.is("deformVertexes")) {
            diagnostics_.dropped(lexer_.locate(keyword), "deformations of a surface by its material");
            skip_statement(lexer_);
        } else if (starts_with_ignoring_case(keyword.text, "qer_") ||
                   starts_with_ignoring_case(keyword.text, "q3map") || is_any_of(keyword, ignored_shader_lines)) {
            skip_statement(lexer_);
        } else {
            return read_named_map(keyword, script_.stages);
        }
        return true;
    }

    // Arguments are on their keyword's line.
    void expect_argument(std::string_view what) const {
        if (lexer_.at_line_end()) fail(lexer_.here(), "syntax", "expected {} before the end of the last line", what);
    }
    std::string argument(std::string_view what) {
        expect_argument(what);
        return lexer_.name(what);
    }
    float number() {
        expect_argument("a number");
        return lexer_.real();
    }

    static std::optional<StageUse> use_named(const Token& word) {
        if (word.is("diffuseMap")) return StageUse::diffuse;
        if (word.is("normalMap") || word.is("bumpMap")) return StageUse::bump;
        if (word.is("specularMap")) return StageUse::specular;
        return std::nullopt;
    }

    bool read_named_map(const Token& keyword, std::vector<Stage>& stages) {
        const std::optional<StageUse> use = use_named(keyword);
        if (!use && !keyword.is("glowMap")) return false;
        Stage stage{.use = use.value_or(StageUse::plain), .has_image = true, .location = lexer_.here()};
        stage.texture.image = missing_image(argument("an image"));
        if (!use) stage.layer = {.destination = BlendFactor::one, .writes_depth = false};
        stages.push_back(std::move(stage));
        return true;
    }

    void read_stage(const Token& brace) {
        stage_ = {.location = lexer_.locate(brace)};
        state_ = {};
        read_statements(lexer_, shader_dialect, script_, diagnostics_,
                        [&](const Token& keyword) { return read_stage_statement(keyword); });
        end_stage();
        for (Stage& extra : state_.named_maps) script_.stages.push_back(std::move(extra));
    }

    void end_stage() {
        Layer& layer = stage_.layer;
        if (!state_.has_map) return;
        const bool opaque = layer.source == BlendFactor::one && layer.destination == BlendFactor::zero;
        layer.writes_depth = opaque || state_.writes_depth;
        if (script_.stages.empty() && stage_.use == StageUse::plain && opaque && layer.kind == LayerKind::lit &&
            stage_.texture.mapping == Mapping::uv) {
            stage_.use = StageUse::diffuse;
        }
        if (state_.is_highlight) {
            const bool on_surface = !script_.stages.empty() && script_.stages[0].use == StageUse::diffuse;
            if (on_surface && stage_.has_image && stage_.texture.mapping == Mapping::uv &&
                layer.source == BlendFactor::source_alpha && layer.destination == BlendFactor::one) {
                stage_.use = StageUse::specular;
            } else {
                layer.color[3] = constant_expression(highlight_stand_in);
            }
        }
        script_.stages.push_back(std::move(stage_));
    }

    bool read_stage_statement(const Token& keyword) {
        Layer& layer = stage_.layer;
        if (keyword.is("map") || keyword.is("clampMap")) {
            read_map(keyword.is("clampMap"));
        } else if (keyword.is("animMap") || keyword.is("clampAnimMap")) {
            read_animated_map(keyword.is("clampAnimMap"));
        } else if (keyword.is("videoMap")) {
            diagnostics_.dropped(lexer_.locate(keyword), "stages that need a GPU program, a video or a rendered view");
            skip_statement(lexer_);
        } else if (is_any_of(keyword, "blendFunc blend stage")) {
            read_blend();
        } else if (keyword.is("alphaFunc")) {
            read_alpha_function();
        } else if (keyword.is("depthWrite")) {
            state_.writes_depth = true;
        } else if (keyword.is("rgbGen")) {
            read_color_source();
        } else if (keyword.is("alphaGen")) {
            read_alpha_source();
        } else if (keyword.is("tcGen") || keyword.is("texGen")) {
            read_uv_source();
        } else if (keyword.is("tcMod")) {
            read_uv_change(layer.uv_steps);
        } else if (is_any_of(keyword, ignored_stage_lines)) {
            skip_statement(lexer_);
        } else if (keyword.is("diffuseMap")) {
            read_map(false);
            stage_.use = StageUse::diffuse;
        } else {
            return read_named_map(keyword, state_.named_maps);
        }
        return true;
    }

    void read_map(bool clamped) {
        stage_.location = lexer_.here();
        const std::string name = argument("an image");
        state_.has_map = true;
        // $whiteimage, *white, and $lightmap, which a model does not have.
        stage_.has_image = !name.starts_with('$') && !name.starts_with('*');
        stage_.texture.image = missing_image(name);
        if (clamped) stage_.texture.wrap_u = stage_.texture.wrap_v = Wrap::clamp;
    }

    void read_animated_map(bool clamped) {
        stage_.texture.frame_rate = constant_expression(number())[0].value;
        read_map(clamped);
        ImageExpression sequence = apply(ImageOp::sequence, stage_.texture.image);
        while (!lexer_.at_line_end() && lexer_.peek().kind != Token::Kind::punctuation) {
            sequence.inputs.push_back(missing_image(lexer_.name()));
        }
        if (sequence.inputs.size() > 1) stage_.texture.image = std::move(sequence);
    }

    void read_blend() {
        expect_argument("a way to blend");
        if (const std::optional<StageUse> use = use_named(lexer_.peek())) {
            lexer_.next();
            stage_.use = *use;
        } else {
            read_blend_function(lexer_, stage_.layer);
        }
    }

    void read_alpha_function() {
        Layer& layer = stage_.layer;
        if (lexer_.accept("GT0")) {
            layer.alpha_test = AlphaTest::greater;
            layer.alpha_reference = constant_expression(0);
        } else if (lexer_.accept("LT128")) {
            layer.alpha_test = AlphaTest::less;
        } else if (lexer_.accept("GE128")) {
            layer.alpha_test = AlphaTest::greater_or_equal;
        } else {
            lexer_.fail_expecting("GT0, LT128 or GE128");
        }
    }

    TimeExpression read_wave() {
        const Token shape = lexer_.peek();
        if (!is_any_of(shape, "sin triangle square sawtooth inverseSawtooth noise")) {
            lexer_.fail_expecting("the shape of a wave");
        }
        lexer_.next();
        const float base = number();
        const float amplitude = number();
        const float phase = number();
        const float frequency = number();
        if (shape.is("inverseSawtooth")) {
            return wave_expression(TimeOp::sawtooth, base + amplitude, -amplitude, phase, frequency);
        }
        if (shape.is("noise")) diagnostics_.dropped(lexer_.locate(shape), "noise waves, which become sine waves");
        const TimeOp op = shape.is("triangle")   ? TimeOp::triangle
                          : shape.is("square")   ? TimeOp::square
                          : shape.is("sawtooth") ? TimeOp::sawtooth
                                                 : TimeOp::sine;
        return wave_expression(op, base, amplitude, phase, frequency);
    }

    void read_color_source() {
        Layer& layer = stage_.layer;
        if (lexer_.accept("wave")) {
            std::fill_n(layer.color.begin(), 3, read_wave());
        } else if (lexer_.accept("const") || lexer_.accept("constant")) {
            lexer_.accept("(");
            for (std::size_t i = 0; i < 3; ++i) layer.color[i] = constant_expression(number());
            lexer_.accept(")");
        } else if (is_any_of(lexer_.peek(), "lightingDiffuse vertex exactVertex")) {
            // A model has vertex colours only once a map's light is baked into them.
            lexer_.next();
            layer.kind = LayerKind::lit;
        } else if (is_any_of(lexer_.peek(), "identity identityLighting entity oneMinusEntity oneMinusVertex")) {
            if (lexer_.next().is("oneMinusEntity")) std::fill_n(layer.color.begin(), 3, constant_expression(0));
        } else {
            lexer_.fail_expecting("a source of colour, such as 'identity' or 'wave'");
        }
    }

    void read_alpha_source() {
        TimeExpression& alpha = stage_.layer.color[3];
        if (lexer_.accept("wave")) {
            alpha = read_wave();
        } else if (lexer_.accept("const") || lexer_.accept("constant")) {
            alpha = constant_expression(number());
        } else if (lexer_.accept("lightingSpecular")) {
            state_.is_highlight = true;
        } else if (lexer_.accept("oneMinusEntity") || lexer_.accept("oneMinusVertex")) {
            alpha = constant_expression(0);
        } else if (lexer_.accept("portal")) {
            skip_statement(lexer_);
        } else if (!lexer_.accept("identity") && !lexer_.accept("entity") && !lexer_.accept("vertex")) {
            lexer_.fail_expecting("a source of alpha, such as 'identity' or 'wave'");
        }
    }

    void read_uv_source() {
        if (lexer_.accept("environment")) {
            stage_.texture.mapping = Mapping::quake_reflection;
        } else if (!lexer_.accept("base") && !lexer_.accept("texture") && !lexer_.accept("lightmap")) {
            diagnostics_.dropped(lexer_.here(), "kinds of tcGen other than 'environment'");
            skip_statement(lexer_);
        }
    }

    glm::dvec2 read_pair() {
        const float first = number();
        return {first, number()};
    }

    void read_uv_change(std::vector<UvStep>& steps) {
        if (lexer_.accept("scroll")) {
            const glm::dvec2 speed = read_pair();
            steps.push_back({UvOp::translate, per_second(speed.x), per_second(speed.y)});
        } else if (lexer_.accept("scale")) {
            const glm::dvec2 factor = read_pair();
            steps.push_back(fixed_step(UvOp::scale, factor.x, factor.y));
        } else if (lexer_.accept("rotate")) {
            steps.push_back({UvOp::rotate, per_second(-number() / 360.0)});
        } else if (lexer_.accept("stretch")) {
            const TimeExpression factor = combine(TimeOp::divide, constant_expression(1), read_wave());
            steps.push_back({UvOp::center_scale, factor, factor});
        } else if (lexer_.accept("transform")) {
            const glm::dvec2 s_axis = read_pair();
            const glm::dvec2 t_axis = read_pair();
            add_affine_steps(steps, s_axis, t_axis, read_pair());
        } else if (lexer_.accept("turb")) {
            // The game also shifts the phase by each vertex's position, slowly enough that a model sways as a whole.
            lexer_.accept("sin");
            number();
            const float amplitude = number();
            const float phase = number();
            const TimeExpression sway = wave_expression(TimeOp::sine, 0, amplitude, phase, number());
            steps.push_back({UvOp::translate, sway, sway});
        } else if (!lexer_.accept("entityTranslate")) {
            lexer_.fail_expecting("a kind of tcMod, such as 'scroll'");
        }
        // The game reads a tcMod as one line, and so overlooks surplus numbers.
        while (!lexer_.at_line_end() && parse_real(lexer_.peek().text)) lexer_.next();
    }

    struct StageState {
        bool has_map = false;
        bool writes_depth = false;
        bool is_highlight = false;
        std::vector<Stage> named_maps;
    };

    Diagnostics& diagnostics_;
    const TextFile body_;
    Lexer lexer_;
    ScriptedMaterial script_;
    bool no_draw_ = false;
    Stage stage_;
    StageState state_;
};

}  // namespace

ScriptedMaterial parse_quake_shader(const Declaration& declaration, Diagnostics& diagnostics) {
    return QuakeShaderParser(declaration, diagnostics).parse();
}

}  // namespace kiln::idtech
