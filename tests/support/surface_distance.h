#pragma once

#include <array>
#include <span>
#include <vector>

#include "formats/scene/vectors.h"

namespace kiln::test {

using Facet = std::array<glm::dvec3, 3>;

struct SurfaceDistance {
    double rms = 0;
    double largest = 0;
};

// Triangles, ready to be sampled and measured against. It shares no code with the simplifier.
class MeasuredSurface {
public:
    MeasuredSurface(std::vector<Facet> facets, std::size_t sample_count);

    double distance_to(const glm::dvec3& point) const;
    // From samples spread evenly by area over each surface to the other surface.
    SurfaceDistance distance_to(const MeasuredSurface& other) const;

private:
    struct Box {
        glm::dvec3 min;
        glm::dvec3 max;
    };

    void build(std::size_t node, std::size_t begin, std::size_t end);
    void search(std::size_t node, std::size_t begin, std::size_t end, const glm::dvec3& point, double& best) const;

    std::vector<Facet> facets_;
    std::vector<Box> boxes_;  // a binary tree over halves of `facets_`; node n has children 2n + 1 and 2n + 2
    std::vector<glm::dvec3> samples_;
};

}  // namespace kiln::test
