#pragma once

#include "importers/ice/field_reader.h"
#include "importers/ice/records.h"

namespace kiln::ice {

TextureRecord read_texture(FieldReader& in);
MaterialRecord read_material(FieldReader& in, Diagnostics& diagnostics);

}  // namespace kiln::ice
