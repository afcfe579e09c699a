#include "cookers/lod/level_plan.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln::lod {
namespace {

constexpr double no_error_limit = std::numeric_limits<double>::infinity();

// An automatic chain ends before a level would have fewer triangles than this, or an error of more than this share
// of the model's radius, or would save less than this share of what was asked.
constexpr std::size_t most_automatic_levels = 12;
constexpr double fewest_automatic_triangles = 32;
constexpr double largest_automatic_error = 0.25;
constexpr double least_automatic_saving = 0.5;

// Pixels for each unit of size at unit distance, in a view 1080 pixels and 60 degrees high.
constexpr double focal_length = 540 * std::numbers::sqrt3;

std::uint64_t counted_triangles(const SimplifyInput& input) {
    if (input.group_copies.empty()) return input.corners.size() / 3;
    std::uint64_t count = 0;
    for (std::size_t corner = 0; corner < input.corners.size(); corner += 3) {
        count += input.group_copies[input.wedge_groups.empty() ? 0 : input.wedge_groups[input.corners[corner]]];
    }
    return count;
}

float clamped_float(double value) {
    return static_cast<float>(std::min(value, 1e38));
}

}  // namespace

LevelPlan::LevelPlan(const SimplifyInput& input, const LodOptions& options) : options_(options) {
    if (input.corners.empty()) return;
    Bounds bounds;
    for (const Vec3& point : input.points) bounds.add(point);
    radius_ = glm::distance(glm::dvec3(bounds.min), glm::dvec3(bounds.max)) / 2;

    const std::size_t listed = std::max(options.triangles.size(), options.errors.size());
    for (std::size_t i = 0; i < std::min<std::size_t>(listed, max_lod_levels - 1); ++i) {
        limits_.push_back({i < options.triangles.size() ? options.triangles[i] : 0,
                           i < options.errors.size() ? options.errors[i] : no_error_limit});
    }
    if (listed > 0) return;

    automatic_ = options.count == 0;
    const std::size_t count = automatic_ ? most_automatic_levels : std::min(options.count, max_lod_levels);
    auto triangles = static_cast<double>(counted_triangles(input));
    while (limits_.size() + 1 < count) {
        triangles *= std::clamp(options.ratio, 0.0, 1.0);
        if (automatic_ && triangles < fewest_automatic_triangles) break;
        limits_.push_back(
            {static_cast<std::uint64_t>(triangles), automatic_ ? largest_automatic_error * radius_ : no_error_limit});
    }
}

StopAt LevelPlan::stop() const {
    if (options_.progressive) return {0, no_error_limit};
    StopAt stop = limits_.front();
    for (const StopAt& limit : limits_) {
        stop = {std::min(stop.triangles, limit.triangles), std::max(stop.error, limit.error)};
    }
    return stop;
}

std::vector<std::uint32_t> LevelPlan::cuts(const CollapseSequence& sequence) const {
    const std::vector<std::uint64_t>& left = sequence.triangles_left;
    const std::vector<float>& errors = sequence.history.errors;
    std::vector<std::uint32_t> cuts;
    std::size_t previous = 0;
    for (const StopAt& limit : limits_) {
        const auto too_many = std::ranges::partition_point(left, [&](std::uint64_t n) { return n > limit.triangles; });
        const auto good_enough =
            std::ranges::partition_point(errors, [&](float error) { return error <= limit.error; });
        const auto cut = static_cast<std::size_t>(std::min(too_many - left.begin(), good_enough - errors.begin()));
        if (left[cut] >= left[previous]) continue;
        const auto saved = static_cast<double>(left[previous] - left[cut]);
        if (automatic_ && saved < least_automatic_saving * static_cast<double>(left[previous] - limit.triangles)) break;
        cuts.push_back(static_cast<std::uint32_t>(previous = cut));
    }
    return cuts;
}

// A level is reached when its error, at the nearest that any of the model can be, covers `pixel_error` pixels. Derived
// distances also grow by a tenth or more, so that levels with equal errors each have room to morph.
void LevelPlan::set_distances(std::span<LodLevel> coarser_levels) const {
    double distance = 0;
    for (std::size_t i = 0; i < coarser_levels.size(); ++i) {
        if (i < options_.distances.size()) {
            distance = std::max(distance, options_.distances[i]);
        } else {
            distance =
                std::max(1.1 * distance, radius_ + coarser_levels[i].error * focal_length / options_.pixel_error);
        }
        coarser_levels[i].distance = clamped_float(distance);
    }
}

}  // namespace kiln::lod
