#include "importers/vrml/face_set.h"

#include <algorithm>
#include <array>

#include "importers/vrml/geometry.h"

namespace kiln::vrml {
namespace {

// A list of just -1 is VRML 1.0's default.
bool is_absent(std::span<const std::int32_t> indices) {
    return indices.empty() || (indices.size() == 1 && indices[0] == -1);
}

std::uint32_t entry_if_below(std::size_t index, std::size_t count) {
    return index < count ? static_cast<std::uint32_t>(index) : no_index;
}

std::uint32_t entry_at(std::span<const std::int32_t> indices, std::size_t position, std::size_t count) {
    if (position >= indices.size() || indices[position] < 0) return no_index;
    return entry_if_below(static_cast<std::size_t>(indices[position]), count);
}

bool lacks_entries(const std::vector<std::uint32_t>& entries) {
    return std::ranges::find(entries, no_index) != entries.end();
}

// S runs from 0 to 1 along the longest side of the bounds, and T along the next at the same scale.
Attribute<Vec2> projected_uvs(const Mesh& mesh) {
    Bounds bounds;
    for (const Vec3 point : mesh.points) bounds.add(point);
    const Vec3 size = bounds.max - bounds.min;
    std::array<int, 3> axes = {0, 1, 2};
    std::ranges::stable_sort(axes, [&](int a, int b) { return size[a] > size[b]; });
    const float side = size[axes[0]] > 0 ? size[axes[0]] : 1;
    Attribute<Vec2> uvs{.indices = mesh.corners};
    for (const Vec3 point : mesh.points) {
        const Vec3 offset = (point - bounds.min) / side;
        uvs.values.push_back(flip_v({offset[axes[0]], offset[axes[1]]}));
    }
    return uvs;
}

}  // namespace

std::vector<std::uint32_t> Renumberer::compact(std::vector<std::uint32_t>& indices, std::size_t value_count) {
    if (new_index_.size() < value_count) new_index_.resize(value_count, no_index);
    std::vector<std::uint32_t> used;
    for (const std::uint32_t index : indices) {
        if (index == no_index || new_index_[index] != no_index) continue;
        new_index_[index] = 0;
        used.push_back(index);
    }
    if (used.size() == value_count) {
        for (std::uint32_t i = 0; i < used.size(); ++i) used[i] = i;
    } else {
        std::ranges::sort(used);
        for (std::uint32_t i = 0; i < used.size(); ++i) new_index_[used[i]] = i;
        for (std::uint32_t& index : indices) index = index == no_index ? no_index : new_index_[index];
    }
    for (const std::uint32_t index : used) new_index_[index] = no_index;
    return used;
}

FaceSet::FaceSet(std::span<const float> points, std::span<const std::int32_t> coord_index, Place place, Report& report,
                 Renumberer& renumberer)
    : coord_index_(coord_index), place_(place), report_(report), renumberer_(renumberer) {
    read_faces(points.size() / 3);
    source_points = renumberer_.compact(mesh.corners, points.size() / 3);
    mesh.points.reserve(source_points.size());
    for (const std::uint32_t point : source_points) mesh.points.push_back(vec3_at(points, point));
}

void FaceSet::read_faces(std::size_t point_count) {
    std::optional<std::int32_t> first_bad_index;
    std::size_t bad_faces = 0;
    std::size_t short_faces = 0;
    mesh.corners.reserve(coord_index_.size());
    for (std::uint32_t begin = 0, number = 0, end = 0; begin < coord_index_.size(); begin = end + 1) {
        bool sound = true;
        for (end = begin; end < coord_index_.size() && coord_index_[end] != -1; ++end) {
            if (entry_at(coord_index_, end, point_count) != no_index) continue;
            sound = false;
            if (!first_bad_index) first_bad_index = coord_index_[end];
        }
        if (end == begin) continue;
        if (!sound) {
            ++bad_faces;
        } else if (end - begin < 3) {
            ++short_faces;
        } else {
            mesh.corners.insert(mesh.corners.end(), coord_index_.begin() + begin, coord_index_.begin() + end);
            mesh.face_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
            faces_.push_back({begin, number});
            first_corners_.push_back(static_cast<std::uint32_t>(written_corners_));
        }
        ++number;
        written_corners_ += end - begin;
    }
    if (bad_faces > faces_.size()) {
        fail(place_.locate(), "bad-index", "most of these faces name points that do not exist, such as index {} of {}",
             *first_bad_index, point_count);
    }
    report_.warn(place_, "bad-index", "a face names a point that does not exist; left out", bad_faces);
    report_.dropped(place_, "faces of fewer than 3 corners", short_faces);
    if (mesh.corners.size() == 3 * faces_.size()) mesh.face_ends = {};
}

std::vector<std::uint32_t> FaceSet::face_entries(Binding binding, std::size_t count) const {
    // Some exporters end each face's one index with -1, as if it were a polygon.
    std::vector<std::int32_t> indices(binding.indices.begin(), binding.indices.end());
    std::erase(indices, -1);
    std::vector<std::uint32_t> entries;
    entries.reserve(faces_.size());
    for (const Face face : faces_) {
        const std::size_t number = binding.rate == Binding::Rate::overall ? 0 : face.number;
        entries.push_back(indices.empty() ? entry_if_below(number, count) : entry_at(indices, number, count));
    }
    return entries;
}

std::vector<std::uint32_t> FaceSet::corner_entries(Binding binding, std::size_t count) const {
    using Rate = Binding::Rate;
    const bool by_face = binding.rate == Rate::overall || binding.rate == Rate::face;
    const std::vector<std::uint32_t> of_faces = by_face ? face_entries(binding, count) : std::vector<std::uint32_t>();
    const std::span<const std::int32_t> indices = is_absent(binding.indices) ? coord_index_ : binding.indices;
    // Others leave out the -1 marks that coordIndex has.
    const bool unmarked = indices.size() == written_corners_ && std::ranges::find(indices, -1) == indices.end();

    std::vector<std::uint32_t> entries(mesh.corners.size());
    for (std::size_t face = 0; face < faces_.size(); ++face) {
        std::size_t position = unmarked || binding.rate == Rate::corner ? first_corners_[face] : faces_[face].position;
        for (std::size_t corner = mesh.face_begin(face); corner < mesh.face_end(face); ++corner, ++position) {
            if (by_face) {
                entries[corner] = of_faces[face];
            } else {
                entries[corner] =
                    binding.rate == Rate::corner ? entry_if_below(position, count) : entry_at(indices, position, count);
            }
        }
    }
    return entries;
}

void FaceSet::add_normals(std::span<const float> normals, Binding binding) {
    if (normals.empty()) return;
    std::vector<std::uint32_t> entries = corner_entries(binding, normals.size() / 3);
    if (lacks_entries(entries)) {
        report_.warn(place_, "bad-index", "these faces name normals that do not exist; making new ones");
        return;
    }
    for (const std::uint32_t entry : renumberer_.compact(entries, normals.size() / 3)) {
        mesh.normals.values.push_back(vec3_at(normals, entry));
    }
    mesh.normals.indices = std::move(entries);
}

bool FaceSet::add_uvs(std::span<const float> uvs, Binding binding) {
    if (uvs.empty()) return false;
    std::vector<std::uint32_t> entries = corner_entries(binding, uvs.size() / 2);
    const auto lacking = static_cast<std::size_t>(std::ranges::count(entries, no_index));
    if (2 * lacking > entries.size()) return false;
    report_.warn(place_, "bad-index", "a corner names a texture coordinate that does not exist; it has none", lacking);
    Attribute<Vec2>& set = mesh.uv_sets.emplace_back();
    for (const std::uint32_t entry : renumberer_.compact(entries, uvs.size() / 2)) {
        set.values.push_back(flip_v(vec2_at(uvs, entry)));
    }
    set.indices = std::move(entries);
    return true;
}

void FaceSet::add_or_make_uvs(std::span<const float> uvs, Binding binding) {
    if (add_uvs(uvs, binding)) return;
    if (!uvs.empty()) {
        report_.warn(place_, "bad-index",
                     "these faces name texture coordinates that do not exist; projecting the texture instead");
    }
    mesh.uv_sets.push_back(projected_uvs(mesh));
}

}  // namespace kiln::vrml
