#include "cookers/image/prepare_image.h"

#include <algorithm>

#include "cookers/image/cube_maps.h"
#include "cookers/image/image_edits.h"
#include "formats/base/paths.h"
#include "formats/image/image_analysis.h"
#include "formats/scene/material.h"

namespace kiln {
namespace {

using pack::TextureContent;

bool contains_op(const ImageExpression& expression, ImageOp op) {
    return expression.op == op ||
           std::ranges::any_of(expression.inputs, [&](const ImageExpression& input) { return contains_op(input, op); });
}

class ImagePreparer {
public:
    ImagePreparer(const TextureRequest& request, const TextureOptions& options, ImageGoal goal, const ImageLoader& load,
                  Diagnostics& diagnostics)
        : request_(request),
          options_(options),
          goal_(goal),
          diagnostics_(diagnostics),
          evaluator_(load, diagnostics),
          edits_(options.edits),
          image_(with_sibling_images(request.image, options.edits)) {}

    PreparedImage run() {
        use_.role = request_.role;
        use_.edges = edges();
        set_content(declared_content().value_or(TextureContent::color));
        if (!declared_content()) set_content(guessed_content());
        use_.turns_normals = use_.content == TextureContent::normal && (declared_content() || names_green());
        const bool from_heights = use_.content == TextureContent::normal && holds_heights();
        if (goal_ == ImageGoal::texture) fit_for_sampling();
        keep_green_edits_to_normals();

        ImageEdits of_source = edits_;
        of_source.source_green_down &= !from_heights;
        image_ = with_rearranging_edits(std::move(image_), of_source);
        const bool always = options_.bleed == Bleeding::always;
        const bool automatic = options_.bleed == Bleeding::automatic && !request_.nearest;
        // A source that comes in blocks has been prepared already.
        if (!request_.islands.empty() && (always || (automatic && !comes_in_blocks()))) {
            image_ = with_islands_bled(std::move(image_), request_.islands, !always);
        }
        image_ = with_filtering_edits(std::move(image_), edits_, from_heights);
        if (always && goal_ == ImageGoal::picture) image_ = apply(ImageOp::bleed_alpha, std::move(image_));
        if (edits_.premultiply) image_ = apply(ImageOp::premultiply, std::move(image_));

        PreparedImage prepared{evaluator_.evaluate(image_, use_), use_};
        if (image_.inputs.empty()) prepared.stored = evaluator_.last_stored();
        return prepared;
    }

private:
    const Image& source() { return evaluator_.preview(image_, use_); }

    bool comes_in_blocks() {
        if (image_.op != ImageOp::file) return false;
        source();
        return evaluator_.last_stored() && evaluator_.last_stored()->format != PixelFormat::rgba8;
    }

    bool names_green() const { return edits_.source_green_down || edits_.green_down; }

    // One setting may reach a whole folder or all of a model's textures, and must not turn their colours.
    void keep_green_edits_to_normals() {
        const bool may_be_vectors = options_.usage == TextureUsage::data || options_.format == PixelFormat::bc5;
        if (!names_green() || use_.content == TextureContent::normal || may_be_vectors) return;
        edits_.source_green_down = edits_.green_down = false;
        if (declared_content()) return;
        diagnostics_.warn({}, "usage",
                          "this does not look like a normal map; left its green as it is (--usage normal says that "
                          "it is one)");
    }

    std::optional<Edges> edges() const {
        if (request_.is_source && options_.wrap == WrapChoice::automatic) return std::nullopt;
        const auto edge = [&](Wrap wrap) {
            const bool repeats = chosen_wrap(options_.wrap, wrap) == Wrap::repeat && request_.mapping == Mapping::uv;
            return repeats ? Edge::wrap : Edge::clamp;
        };
        return Edges{edge(request_.wrap_u), edge(request_.wrap_v)};
    }

    void set_content(TextureContent content) {
        use_.content = content;
        use_.alpha_is_opacity = options_.alpha == AlphaUsage::automatic
                                    ? content == TextureContent::color && request_.role == TextureRole::base_color &&
                                          request_.alpha_mode != AlphaMode::opaque
                                    : options_.alpha != AlphaUsage::data;
    }

    std::optional<TextureContent> declared_content() const {
        if (edits_.normal_map) return TextureContent::normal;
        if (options_.usage == TextureUsage::color) return TextureContent::color;
        if (options_.usage == TextureUsage::data) return TextureContent::data;
        if (options_.usage == TextureUsage::normal || !edits_.detail_normals.empty()) return TextureContent::normal;
        if (edits_.cube == CubeSource::normalization) return TextureContent::data;
        if (request_.is_source) return std::nullopt;
        if (request_.role == TextureRole::normal || request_.role == TextureRole::height) return TextureContent::normal;
        return holds_color(request_.role) ? TextureContent::color : TextureContent::data;
    }

    TextureContent guessed_content() {
        const bool packs_colors = std::any_of(edits_.packed.begin(), edits_.packed.begin() + 3,
                                              [](const PackedChannel& channel) { return !channel.path.empty(); });
        if (packs_colors || options_.format == PixelFormat::bc4) return TextureContent::data;
        const Image& image = source();
        if (names_green() && (!edits_.swizzle.empty() || looks_like_normal_map(image))) return TextureContent::normal;
        if (edits_.swizzle.empty() && is_surely_normal_map(image)) {
            diagnostics_.note({}, "usage", "the pixels are those of a normal map; if it is not one, set --usage");
            if (edits_.flip_x || edits_.flip_y || edits_.quarter_turns != 0) {
                diagnostics_.warn({}, "usage",
                                  "this looks like a normal map, and only its pixels were moved; --usage normal turns "
                                  "its vectors too, and --usage data says that this is what you want");
            }
            return TextureContent::normal;
        }
        if (options_.format == PixelFormat::bc5) return TextureContent::data;
        const bool gains_alpha = edits_.color_key || !edits_.packed[3].path.empty() || !edits_.swizzle.empty();
        const bool one_channel_format = goal_ == ImageGoal::texture && !options_.format;
        const bool is_data =
            image.channels == 1 && !gains_alpha && (image.type != SampleType::u8 || one_channel_format);
        const auto& stored = evaluator_.last_stored();
        // Many DDS files hold colour without saying sRGB, but a KTX2 file means what it says.
        const bool stored_as_data =
            stored && (stored->format == PixelFormat::bc5 || (!stored->srgb && file_extension(image_.name) == ".ktx2"));
        return is_data || stored_as_data ? TextureContent::data : TextureContent::color;
    }

    // Artists mix the two kinds of bump map up, so the pixels have the last word.
    bool holds_heights() {
        const bool said_so = edits_.normal_map || (request_.role == TextureRole::height && !request_.is_source &&
                                                   options_.usage != TextureUsage::normal);
        if (!edits_.swizzle.empty()) return said_so;
        if (said_so && (edits_.normal_map ? is_surely_normal_map(source()) : looks_like_normal_map(source()))) {
            diagnostics_.add({edits_.normal_map ? Severity::warning : Severity::note,
                              {},
                              "normal-map",
                              "this height map is really a normal map; used it as one"});
            return false;
        }
        if (said_so || image_.op != ImageOp::file || !looks_grey(source())) return said_so;
        diagnostics_.warn({}, "normal-map", "this normal map is grey; made normals from it as a height map");
        return true;
    }

    void fit_for_sampling() {
        if (options_.target == TextureTarget::gles2 && edits_.size.power_of_two == PowerOfTwo::keep) {
            edits_.size.power_of_two = PowerOfTwo::nearest;
        }
        if (request_.is_source) return;
        if (request_.role == TextureRole::opacity) {
            const double channel = has_transparency(source()) ? 3 : 4;
            image_ = apply(ImageOp::extract_channel, std::move(image_), {channel});
        }
        if (edits_.cube == CubeSource::none && !edits_.sphere_map) fit_mapping();
    }

    // A material may ask for a cube map and name a flat picture, or the reverse.
    void fit_mapping() {
        const bool wants_cube = request_.mapping == Mapping::cube_world || request_.mapping == Mapping::cube_view;
        if (wants_cube && contains_op(image_, ImageOp::cube_from_faces)) return;
        if (!wants_cube && image_.op != ImageOp::file && image_.op != ImageOp::embedded) return;
        const Image& image = source();
        if (wants_cube == evaluator_.previewed_a_cube()) return;
        if (!wants_cube) {
            edits_.sphere_map = true;
        } else if (is_cross_or_strip({image.width, image.height})) {
            edits_.cube = CubeSource::cross;
        } else if (image.width == image.height) {
            image_ = {.op = ImageOp::cube_from_faces, .inputs = std::vector(6, image_)};
        } else {
            edits_.cube = CubeSource::panorama;
        }
    }

    const TextureRequest& request_;
    const TextureOptions& options_;
    ImageGoal goal_;
    Diagnostics& diagnostics_;
    ImageEvaluator evaluator_;
    ImageEdits edits_;
    ImageExpression image_;
    ImageUse use_;
};

}  // namespace

PreparedImage prepare_image(const TextureRequest& request, const TextureOptions& options, ImageGoal goal,
                            const ImageLoader& load, Diagnostics& diagnostics) {
    return ImagePreparer(request, options, goal, load, diagnostics).run();
}

Wrap chosen_wrap(WrapChoice choice, Wrap requested) {
    return choice == WrapChoice::automatic ? requested : static_cast<Wrap>(static_cast<int>(choice) - 1);
}

}  // namespace kiln
