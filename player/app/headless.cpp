#include "player/app/headless.h"

#include <epoxy/egl.h>

#include <chrono>
#include <cstdio>

#include "formats/base/files.h"
#include "formats/base/strings.h"
#include "formats/image/write_image.h"
#include "player/app/viewer.h"

namespace kiln::player {
namespace {

// Mesa offers a display with no surfaces; other drivers offer their devices.
std::vector<EGLDisplay> headless_displays() {
    std::vector<EGLDisplay> displays;
    const auto offers = [](const char* extension) { return epoxy_has_egl_extension(EGL_NO_DISPLAY, extension); };
    if (!epoxy_has_egl() || !offers("EGL_EXT_platform_base")) return displays;
    if (offers("EGL_MESA_platform_surfaceless")) {
        displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    if (offers("EGL_EXT_platform_device") && offers("EGL_EXT_device_enumeration")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        for (EGLint i = 0; i < count; ++i) {
            displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
        }
    }
    return displays;
}

bool make_context_current(EGLDisplay display) {
    constexpr std::array<EGLint, 5> wanted = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_SURFACE_TYPE, 0, EGL_NONE};
    constexpr std::array<EGLint, 7> version = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, wanted.data(), &config, 1, &count) || count == 0) {
        return false;
    }
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version.data());
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

class HeadlessContext {
public:
    HeadlessContext() {
        for (EGLDisplay display : headless_displays()) {
            if (!eglInitialize(display, nullptr, nullptr)) continue;
            if (make_context_current(display)) {
                display_ = display;
                return;
            }
            eglTerminate(display);
        }
        fail({"kiln-play"}, "no-opengl",
             "--screenshot found no OpenGL 3.3 driver through EGL; install Mesa's software driver (on Debian: "
             "libegl1, libegl-mesa0 and libgl1-mesa-dri)");
    }
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext() {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglTerminate(display_);
        eglReleaseThread();
    }

private:
    EGLDisplay display_ = EGL_NO_DISPLAY;
};

void run_benchmark(Viewer& viewer, int frames) {
    glFinish();
    const auto start = std::chrono::steady_clock::now();
    FrameCounts counts;
    for (int frame = 0; frame < frames; ++frame) {
        viewer.stage().advance(1.0 / 60);
        viewer.stage().orbit(0.01F, 0);
        counts = viewer.draw();
        glFinish();
    }
    const double each = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / frames;
    fmt::print("{:.1f} frames a second ({:.2f} ms each) at {}x{}: {} in {} on {}\n", 1 / each, 1000 * each,
               viewer.picture().width(), viewer.picture().height(), counted(counts.triangles, "triangle"),
               counted(counts.draw_calls, "draw call"), printable(driver_name()));
}

}  // namespace

void run_headless(const pack::PackFile& pack, const pack::AssetEntry& asset, const Options& options) {
    const HeadlessContext context;
    Viewer viewer(pack, asset, options);
    const FrameCounts counts = viewer.draw();
    if (options.verbose) {
        std::string shown;
        viewer.describe(shown);
        std::fprintf(stderr, "%s | %s\n", shown.c_str(), counted(counts.draw_calls, "draw call").c_str());
    }
    if (!options.screenshot.empty()) write_file(options.screenshot, write_png(viewer.picture().read()));
    if (options.benchmark_frames > 0) run_benchmark(viewer, options.benchmark_frames);
}

}  // namespace kiln::player
