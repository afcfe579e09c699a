#pragma once

#include "importers/ice/field_reader.h"
#include "importers/ice/records.h"

namespace kiln::ice {

// The part of a mesh record that an instance lacks.
Geometry read_geometry(FieldReader& in, const NodeRecord& node, Diagnostics& diagnostics);

}  // namespace kiln::ice
