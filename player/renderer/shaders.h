#pragma once

#include <map>
#include <string>

#include "player/renderer/gl_object.h"
#include "player/renderer/shader_key.h"

namespace kiln::player {

// Each text follows a #version line. Throws an Error with the driver's log.
GlObject link_program(const std::string& vertex_text, const std::string& fragment_text);

// A program for models, with the location of each uniform, named as in the shaders.
struct ModelShader {
    GlObject program;
    int projection, palette_first, influences, scale, bias, octahedral, storage, first_morphing, morph;
    int frame_words, frame_weights, frame_scale, frame_bias;
    int view_to_world, light_directions, light_colors, ambient;
    int uv_transforms, strengths, base_color, specular, emissive, finish, alpha_range, draws_side;
};

// Compiles each variant when it is first asked for.
class ShaderLibrary {
public:
    const ModelShader& get(const ShaderKey& key);

private:
    std::map<ShaderKey, ModelShader> shaders_;
};

}  // namespace kiln::player
