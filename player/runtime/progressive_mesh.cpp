#include "player/runtime/progressive_mesh.h"

#include <algorithm>

namespace kiln::runtime {

ProgressiveMesh::ProgressiveMesh(const pack::ModelView& model, const pack::ProgressiveView& records)
    : records_(records),
      indices_(records.indices.begin(), records.indices.end()),
      draws_(records.draws.begin(), records.draws.end()),
      overwritten_(records.edits.size()) {
    for (const pack::ProgressiveDraw& draw : draws_) {
        const pack::Draw& finest = model.draws[draw.draw];
        instances_.push_back(finest.influences == 0 ? finest.palette.count : 1);
        triangles_ += std::uint64_t{instances_.back()} * (draw.indices.count / 3);
    }
}

bool ProgressiveMesh::collapse() {
    if (done_ == records_.collapses.size()) return false;
    for (std::uint32_t i = start_of(done_).edits_end; i < records_.collapses[done_].edits_end; ++i) {
        const pack::IndexEdit& edit = records_.edits[i];
        overwritten_[i] = indices_[edit.index];
        set_index(edit.index, edit.vertex);
    }
    for (const std::uint32_t draw : removals_of(done_)) {
        draws_[draw].indices.count -= 3;
        triangles_ -= instances_[draw];
    }
    ++done_;
    return true;
}

bool ProgressiveMesh::split() {
    if (done_ == 0) return false;
    --done_;
    for (std::uint32_t i = records_.collapses[done_].edits_end; i > start_of(done_).edits_end; --i) {
        set_index(records_.edits[i - 1].index, overwritten_[i - 1]);
    }
    for (const std::uint32_t draw : removals_of(done_)) {
        draws_[draw].indices.count += 3;
        triangles_ += instances_[draw];
    }
    return true;
}

void ProgressiveMesh::set_triangle_count(std::uint64_t most) {
    while (triangles_ > most && collapse()) {
    }
    while (done_ > 0) {
        std::uint64_t finer = triangles_;
        for (const std::uint32_t draw : removals_of(done_ - 1)) finer += instances_[draw];
        if (finer > most) return;
        split();
    }
}

void ProgressiveMesh::set_error(float most) {
    while (done_ > 0 && error() > most) split();
    while (done_ < records_.collapses.size() && records_.collapses[done_].error <= most) collapse();
}

pack::Range ProgressiveMesh::take_changes() {
    const pack::Range changes =
        changed_end_ == 0 ? pack::Range{} : pack::Range{changed_begin_, changed_end_ - changed_begin_};
    changed_begin_ = pack::none;
    changed_end_ = 0;
    return changes;
}

std::span<const std::uint32_t> ProgressiveMesh::removals_of(std::size_t collapse) const {
    const std::uint32_t first = start_of(collapse).removals_end;
    return records_.removals.subspan(first, records_.collapses[collapse].removals_end - first);
}

void ProgressiveMesh::set_index(std::uint32_t index, std::uint32_t vertex) {
    indices_[index] = vertex;
    changed_begin_ = std::min(changed_begin_, index);
    changed_end_ = std::max(changed_end_, index + 1);
}

}  // namespace kiln::runtime
