#pragma once

#include "importers/vrml/census.h"

namespace kiln::vrml {

// A TimeSensor that plays an interpolator into a field that kiln can animate.
struct Chain {
    const Element* sensor;
    const Element* interpolator;
    Socket target;
};

// Follows routes in and out of PROTO instances, in the order written. Routes that are part of no chain are reported.
std::vector<Chain> follow_routes(const Census& census, Report& report);

}  // namespace kiln::vrml
