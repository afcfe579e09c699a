#pragma once

#include <optional>
#include <string>

#include "cookers/image/blocks/encode.h"
#include "formats/image/rearrange.h"
#include "formats/pack/texture_layout.h"
#include "formats/scene/image_expression.h"

namespace kiln {

// In each of these, `automatic` leaves the choice to the material, or to the pixels if there is none.
enum class TextureUsage : std::uint8_t { automatic, color, data, normal };
enum class AlphaUsage : std::uint8_t { automatic, data, mask, blend };
enum class WrapChoice : std::uint8_t { automatic, repeat, clamp, mirror, clamp_to_black };
enum class SamplingChoice : std::uint8_t { automatic, trilinear, bilinear, nearest };
enum class Bleeding : std::uint8_t { automatic, always, never };

enum class TextureTarget : std::uint8_t { desktop, mobile, gles2 };
enum class CubeSource : std::uint8_t { none, faces, cross, panorama, sphere, normalization };

// In the path of another image, "{stem}" stands for the main image's path less its extension.
struct PackedChannel {
    std::string path;           // empty: the channel stays
    std::uint32_t channel = 4;  // of that image: 0 to 3, or 4 for its brightness
};

// Changes to the picture. Each becomes a node of its expression, in the order of the fields.
struct ImageEdits {
    std::uint32_t frames = 0;  // the image is the first of this many numbered files
    bool source_green_down = false;
    std::optional<std::array<std::uint8_t, 3>> color_key;
    std::uint32_t key_tolerance = 0;  // in 8-bit steps
    std::array<PackedChannel, 4> packed;
    std::string swizzle;  // four of swizzle_letters, or empty
    std::optional<PixelRectangle> crop;
    bool flip_x = false;
    bool flip_y = false;
    std::uint8_t quarter_turns = 0;
    std::array<std::uint32_t, 2> sheet{};  // columns and rows of frames, or zeros
    CubeSource cube = CubeSource::none;
    bool sphere_map = false;
    ImageSize size;
    ResizeFilter filter = ResizeFilter::automatic;
    bool normal_map = false;
    double normal_strength = 1;
    SlopeKernel normal_kernel = SlopeKernel::sobel;
    std::string detail_normals;  // a path, as in PackedChannel
    bool green_down = false;
    bool premultiply = false;
};

struct TextureOptions {
    ImageEdits edits;
    TextureUsage usage = TextureUsage::automatic;
    AlphaUsage alpha = AlphaUsage::automatic;
    std::optional<double> alpha_cutoff;
    Bleeding bleed = Bleeding::automatic;

    bool mips = true;
    ResizeFilter mip_filter = ResizeFilter::box;

    TextureTarget target = TextureTarget::desktop;
    std::optional<PixelFormat> format;  // empty: by the target and the use
    EncodeQuality quality = EncodeQuality::normal;

    WrapChoice wrap = WrapChoice::automatic;
    SamplingChoice sampling = SamplingChoice::automatic;
    std::uint32_t anisotropy = 8;
};

}  // namespace kiln
