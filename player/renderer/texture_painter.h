#pragma once

#include "player/renderer/gpu_texture.h"
#include "player/renderer/view.h"

namespace kiln::player {

// Shows a texture flat, with its alpha over a checkerboard. A cube map's faces lie in two rows: +X +Y +Z, -X -Y -Z.
class TexturePainter {
public:
    struct Placement {
        float zoom = 1;   // 1 fits the viewport
        float right = 0;  // in heights of the viewport
        float up = 0;
    };

    void draw(const GpuTexture& texture, std::uint32_t layer, const Viewport& viewport, const Placement& placement);

private:
    std::array<GlObject, 2> programs_;  // for flat textures and for cube maps, made on first use
    GlObject vertex_array_{GlObject::Kind::vertex_array};
};

}  // namespace kiln::player
