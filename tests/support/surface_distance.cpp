#include "tests/support/surface_distance.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace kiln::test {
namespace {

constexpr std::size_t leaf_facets = 4;

double facet_area(const Facet& facet) {
    return glm::length(glm::cross(facet[1] - facet[0], facet[2] - facet[0])) / 2;
}

double squared_distance_to_facet(const glm::dvec3& point, const Facet& facet) {
    const glm::dvec3 normal = glm::cross(facet[1] - facet[0], facet[2] - facet[0]);
    bool inside = true;
    double to_edges = std::numeric_limits<double>::infinity();
    for (std::size_t side = 0; side < 3; ++side) {
        const glm::dvec3 edge = facet[(side + 1) % 3] - facet[side];
        const glm::dvec3 offset = point - facet[side];
        if (glm::dot(glm::cross(edge, offset), normal) > 0) continue;
        inside = false;
        const double along = edge == glm::dvec3(0) ? 0 : glm::dot(offset, edge) / glm::dot(edge, edge);
        const glm::dvec3 gap = offset - edge * std::clamp(along, 0.0, 1.0);
        to_edges = std::min(to_edges, glm::dot(gap, gap));
    }
    const double height = glm::dot(point - facet[0], normal);
    return inside ? height * height / glm::dot(normal, normal) : to_edges;
}

}  // namespace

MeasuredSurface::MeasuredSurface(std::vector<Facet> facets, std::size_t sample_count) : facets_(std::move(facets)) {
    build(0, 0, facets_.size());

    double area = 0;
    for (const Facet& facet : facets_) area += facet_area(facet);
    std::mt19937 random(1);
    const auto share = [&] { return (static_cast<double>(random()) + 0.5) / 0x1p32; };
    double due = 0.5;
    for (const Facet& facet : facets_) {
        for (due += facet_area(facet) / area * static_cast<double>(sample_count); due >= 1; due -= 1) {
            const double out = std::sqrt(share());
            samples_.push_back(glm::mix(facet[0], glm::mix(facet[1], facet[2], share()), out));
        }
    }
}

void MeasuredSurface::build(std::size_t node, std::size_t begin, std::size_t end) {
    const std::span<Facet> facets = std::span(facets_).subspan(begin, end - begin);
    Box box{glm::dvec3(std::numeric_limits<double>::max()), glm::dvec3(std::numeric_limits<double>::lowest())};
    for (const Facet& facet : facets) {
        for (const glm::dvec3& corner : facet) box = {glm::min(box.min, corner), glm::max(box.max, corner)};
    }
    if (boxes_.size() <= node) boxes_.resize(node + 1);
    boxes_[node] = box;
    if (facets.size() <= leaf_facets) return;

    const glm::dvec3 size = box.max - box.min;
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    std::ranges::nth_element(facets, facets.begin() + std::ssize(facets) / 2, {},
                             [&](const Facet& facet) { return facet[0][axis] + facet[1][axis] + facet[2][axis]; });
    build(2 * node + 1, begin, begin + facets.size() / 2);
    build(2 * node + 2, begin + facets.size() / 2, end);
}

void MeasuredSurface::search(std::size_t node, std::size_t begin, std::size_t end, const glm::dvec3& point,
                             double& best) const {
    if (end - begin <= leaf_facets) {
        for (std::size_t i = begin; i < end; ++i) best = std::min(best, squared_distance_to_facet(point, facets_[i]));
        return;
    }
    const auto gap_to = [&](const Box& box) {
        const glm::dvec3 gap = point - glm::clamp(point, box.min, box.max);
        return glm::dot(gap, gap);
    };
    const std::array gaps{gap_to(boxes_[2 * node + 1]), gap_to(boxes_[2 * node + 2])};
    const std::array edges{begin, begin + (end - begin) / 2, end};
    const std::size_t nearer = gaps[1] < gaps[0] ? 1 : 0;
    for (const std::size_t child : {nearer, 1 - nearer}) {
        if (gaps[child] < best) search(2 * node + 1 + child, edges[child], edges[child + 1], point, best);
    }
}

double MeasuredSurface::distance_to(const glm::dvec3& point) const {
    double best = std::numeric_limits<double>::infinity();
    search(0, 0, facets_.size(), point, best);
    return std::sqrt(best);
}

SurfaceDistance MeasuredSurface::distance_to(const MeasuredSurface& other) const {
    double sum = 0;
    double largest = 0;
    for (const auto& [from, to] : {std::pair{this, &other}, std::pair{&other, this}}) {
        for (const glm::dvec3& sample : from->samples_) {
            const double distance = to->distance_to(sample);
            sum += distance * distance;
            largest = std::max(largest, distance);
        }
    }
    return {std::sqrt(sum / static_cast<double>(samples_.size() + other.samples_.size())), largest};
}

}  // namespace kiln::test
