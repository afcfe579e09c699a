// Compares kiln's decoders with the OpenGL driver's, on random blocks and on what kiln's encoders write.
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <gtest/gtest.h>

#include "cookers/image/blocks/encode.h"
#include "formats/image/blocks/astc_codec.h"
#include "formats/image/blocks/decode.h"
#include "tests/support/block_images.h"

namespace kiln {
namespace {

bool make_context_current() {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

GLenum gl_format(PixelFormat format, bool srgb) {
    switch (format) {
        case PixelFormat::bc1: return GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
        case PixelFormat::bc1_cutout: return GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
        case PixelFormat::bc3: return GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
        case PixelFormat::bc4: return GL_COMPRESSED_RED_RGTC1;
        case PixelFormat::bc5: return GL_COMPRESSED_RG_RGTC2;
        case PixelFormat::bc7: return GL_COMPRESSED_RGBA_BPTC_UNORM;
        default:
            return (srgb ? GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR : GL_COMPRESSED_RGBA_ASTC_4x4_KHR) +
                   static_cast<GLenum>(format) - static_cast<GLenum>(PixelFormat::astc4x4);
    }
}

int difference_from_driver(PixelFormat format, const Bytes& blocks, int width, int height, bool srgb = false) {
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, gl_format(format, srgb), width, height, 0,
                           static_cast<GLsizei>(blocks.size()), blocks.data());
    const Image own = decode_surface(format, blocks, width, height, srgb);
    Bytes theirs(own.samples.size());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, theirs.data());
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    int largest = 0;
    for (std::size_t i = 0; i < theirs.size(); ++i) largest = std::max(largest, std::abs(theirs[i] - own.samples[i]));
    return largest;
}

// Only BC7 fixes the rounding of 8-bit results, and llvmpipe blends single channels with approximate weights.
int tolerance(PixelFormat format) {
    if (format == PixelFormat::bc3 || format == PixelFormat::bc4 || format == PixelFormat::bc5) return 2;
    return format == PixelFormat::bc7 ? 0 : 1;
}

class DriverDecoders : public testing::Test {
protected:
    void SetUp() override {
        static const bool ready = make_context_current();
        ASSERT_TRUE(ready) << "no surfaceless EGL context; install libegl-mesa0 and libgl1-mesa-dri";
    }
};

TEST_F(DriverDecoders, AgreeOnRandomBlocks) {
    for (const PixelFormatInfo& info : pixel_formats) {
        if (info.format == PixelFormat::rgba8 || is_astc(info.format)) continue;
        Bytes blocks = test::random_bytes(surface_size(info.format, 254, 511), 1);
        // Each of BC7's modes, and the reserved one, gets about 900 blocks: enough to meet every partition.
        for (std::size_t i = 0; info.format == PixelFormat::bc7 && i < blocks.size(); i += 16) {
            blocks[i] = static_cast<std::uint8_t>((blocks[i] | 1) << (i / 16 % 9));
        }
        EXPECT_LE(difference_from_driver(info.format, blocks, 254, 511), tolerance(info.format)) << info.name;
    }
}

TEST_F(DriverDecoders, AgreeOnEncodedImages) {
    const Image image = test::patchwork_image(29, 26, true, 2);
    for (const PixelFormatInfo& info : pixel_formats) {
        if (info.format == PixelFormat::rgba8) continue;
        const bool astc = is_astc(info.format);
        const EncodeOptions options = {.quality = astc ? EncodeQuality::fast : EncodeQuality::best,
                                       .srgb = astc && info.block_width != info.block_height};
        const Bytes blocks = encode_surface(image, info.format, options);
        EXPECT_LE(difference_from_driver(info.format, blocks, 29, 26, options.srgb), tolerance(info.format))
            << info.name;
    }
}

}  // namespace
}  // namespace kiln
