#pragma once

#include "player/runtime/geometry.h"

namespace kiln::gltf {

// A glTF node cannot shear, but two can: any matrix is a turn, a scale and another turn.
struct Unsheared {
    runtime::Rotation outer;
    pack::Float3 scale;
    runtime::Rotation inner;  // acts first
};

// Ignores the translation. The matrix must not be singular.
Unsheared remove_shear(const pack::Affine& matrix);

}  // namespace kiln::gltf
