#pragma once

#include "formats/pack/progressive_view.h"

namespace kiln::runtime {

// An index buffer that moves between a model's full detail and its coarsest, one collapse at a time. A step takes
// time in proportion to the triangles that it touches, and allocates nothing. It starts at full detail.
class ProgressiveMesh {
public:
    // The pack must outlive it.
    ProgressiveMesh(const pack::ModelView& model, const pack::ProgressiveView& records);

    // One step coarser or finer. False if there is none to take.
    bool collapse();
    bool split();
    // The finest state with at most that many triangles, or else the coarsest.
    void set_triangle_count(std::uint64_t most);
    // The coarsest state whose error, in model units, is at most that.
    void set_error(float most);

    std::size_t collapses_done() const { return done_; }
    // Each instance is counted.
    std::uint64_t triangle_count() const { return triangles_; }
    float error() const { return done_ == 0 ? 0 : records_.collapses[done_ - 1].error; }

    // Triangle lists, one for each draw. A draw's range keeps its start, and may become empty.
    std::span<const std::uint32_t> indices() const { return indices_; }
    std::span<const pack::ProgressiveDraw> draws() const { return draws_; }
    // The part of indices() that has changed since the last call, for glBufferSubData.
    pack::Range take_changes();

private:
    // Where the records of a collapse start.
    pack::Collapse start_of(std::size_t collapse) const {
        return collapse == 0 ? pack::Collapse{} : records_.collapses[collapse - 1];
    }
    std::span<const std::uint32_t> removals_of(std::size_t collapse) const;
    void set_index(std::uint32_t index, std::uint32_t vertex);

    pack::ProgressiveView records_;
    std::vector<std::uint32_t> indices_;
    std::vector<pack::ProgressiveDraw> draws_;
    std::vector<std::uint32_t> instances_;    // for each draw
    std::vector<std::uint32_t> overwritten_;  // for each edit that is done, the vertex that it replaced
    std::size_t done_ = 0;
    std::uint64_t triangles_ = 0;
    std::uint32_t changed_begin_ = pack::none;
    std::uint32_t changed_end_ = 0;
};

}  // namespace kiln::runtime
