#pragma once

#include "formats/scene/mesh.h"
#include "importers/vrml/document.h"

namespace kiln::vrml {

// How the entries of a list of colours, normals or UVs are dealt out to a face set.
struct Binding {
    enum class Rate : std::uint8_t {
        overall,  // the first for all
        face,     // one for each face: by `indices`, or else in order
        vertex,   // one for each corner: by `indices`, laid out like coordIndex, or else by coordIndex itself
        corner,   // one for each corner, in order
    };
    Rate rate = Rate::vertex;
    std::span<const std::int32_t> indices;
};

// Renumbers indices so that a mesh takes only the values that it uses. Thousands of face sets may share one long list,
// so the work is in proportion to the indices and not to the list.
class Renumberer {
public:
    // Returns the old index of each new one, in rising order. no_index stays.
    std::vector<std::uint32_t> compact(std::vector<std::uint32_t>& indices, std::size_t value_count);

private:
    std::vector<std::uint32_t> new_index_;  // only no_index between calls
};

// Makes the mesh of an IndexedFaceSet of either version. A face with an index out of range is left out with a warning;
// if most are like that, the set is damaged, which is an Error.
class FaceSet {
public:
    FaceSet(std::span<const float> points, std::span<const std::int32_t> coord_index, Place place, Report& report,
            Renumberer& renumberer);

    // For each corner of the mesh, or each face, the entry of a list of `count` that it takes, or else no_index.
    std::vector<std::uint32_t> corner_entries(Binding binding, std::size_t count) const;
    std::vector<std::uint32_t> face_entries(Binding binding, std::size_t count) const;
    // As written, with those of the faces that were left out.
    std::size_t written_corners() const { return written_corners_; }

    // If there are too few, the mesh gets none and the cooker makes them.
    void add_normals(std::span<const float> normals, Binding binding);
    // Returns false, and adds nothing, if there are none or too few.
    bool add_uvs(std::span<const float> uvs, Binding binding);
    // For a textured set: as add_uvs, but else projected along the bounding box.
    void add_or_make_uvs(std::span<const float> uvs, Binding binding);

    Mesh mesh;
    std::vector<std::uint32_t> source_points;  // for each point of the mesh, its index in `points`

private:
    struct Face {
        std::uint32_t position;  // of its first index in coordIndex
        std::uint32_t number;    // among the faces as written
    };

    void read_faces(std::size_t point_count);

    std::span<const std::int32_t> coord_index_;
    Place place_;
    Report& report_;
    Renumberer& renumberer_;
    std::vector<Face> faces_;
    std::vector<std::uint32_t> first_corners_;  // for each face, how many corners are written before it
    std::size_t written_corners_ = 0;
};

}  // namespace kiln::vrml
