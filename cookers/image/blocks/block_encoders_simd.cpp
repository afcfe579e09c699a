#include "cookers/image/blocks/block_encoders.h"

// Each target costs seconds of compile time, and the encoders need vectors of a fixed size.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_SSE4 | HWY_AVX2 | HWY_NEON))
#define HWY_BROKEN_EMU128 1
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_F16C
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cookers/image/blocks/block_encoders_simd.cpp"
#include <hwy/foreach_target.h>

#include "cookers/image/blocks/bc1_to_bc5-inl.h"
#include "cookers/image/blocks/bc7-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::blocks::HWY_NAMESPACE {

void encode_run(const BlockRun& run, PixelFormat format, EncodeQuality quality, std::uint8_t* blocks) {
    const SearchPlan& plan = search_plan(quality);
    const std::size_t size = format_info(format).block_bytes;
    for (std::size_t first = 0; first < run.count; first += lane_count, blocks += lane_count * size) {
        const PackedTexels texels = load_blocks(run, first);
        switch (format) {
            case PixelFormat::bc7: encode_bc7_blocks(texels, plan, blocks); break;
            case PixelFormat::bc5: encode_channel_blocks(texels, 1, plan, blocks + 8, size); [[fallthrough]];
            case PixelFormat::bc4: encode_channel_blocks(texels, 0, plan, blocks, size); break;
            case PixelFormat::bc3:
                encode_channel_blocks(texels, 3, plan, blocks, size);
                encode_color_blocks(texels, format, plan, blocks + 8, size);
                break;
            default: encode_color_blocks(texels, format, plan, blocks, size);
        }
    }
}

}  // namespace kiln::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::blocks {

// Highway's own dispatch needs libhwy, which spends 7 ms calibrating a timer whenever a program starts.
std::span<const SimdTarget> simd_targets() {
    static const std::vector<SimdTarget> targets = [] {
        std::vector<SimdTarget> found = {{"scalar", N_SCALAR::encode_run}};
#if HWY_TARGETS & HWY_SSE4
        if (__builtin_cpu_supports("sse4.2")) found.push_back({"SSE4", N_SSE4::encode_run});
#endif
#if HWY_TARGETS & HWY_AVX2
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
            found.push_back({"AVX2", N_AVX2::encode_run});
        }
#endif
#if HWY_ARCH_ARM_A64 && (HWY_TARGETS & HWY_NEON)
        found.push_back({"NEON", N_NEON::encode_run});
#endif
        return found;
    }();
    return targets;
}

}  // namespace kiln::blocks
#endif
