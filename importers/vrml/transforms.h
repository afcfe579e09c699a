#pragma once

#include "importers/vrml/document.h"

namespace kiln::vrml {

// The fields of a Transform of either version, or of VRML 1.0's Translation, Rotation or Scale.
struct TransformFields {
    Vec3 translation;
    Vec3 center;
    Quat rotation;
    Quat scale_orientation;
    Vec3 scale;
};

TransformFields transform_fields(const Element& transform);
Mat4 transform_matrix(const TransformFields& fields);
// Of a MatrixTransform.
Mat4 written_matrix(const Element& transform, Report& report);

// Of a Texture2Transform or TextureTransform. It acts on (s, t, 1) as the file has them, with t = 0 at the bottom.
Mat3 texture_matrix(const Element& transform);
// The same change to coordinates whose v = 0 is the top row.
UvMatrix to_uv_transform(const Mat3& matrix);

}  // namespace kiln::vrml
