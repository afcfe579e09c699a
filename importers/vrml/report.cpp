#include "importers/vrml/report.h"

namespace kiln::vrml {

void Report::warn(Place place, std::string_view code, std::string_view message, std::uint64_t count) {
    if (count == 0) return;
    auto found = by_message_.find(message);
    if (found == by_message_.end()) {
        found = by_message_.emplace(message, entries_.size()).first;
        entries_.push_back({place, code, found->first});
    }
    entries_[found->second].count += count;
}

void Report::write_to(Diagnostics& diagnostics) const {
    for (const Entry& entry : entries_) {
        if (entry.code.empty()) {
            diagnostics.dropped(entry.place.locate(), entry.message, entry.count);
        } else {
            diagnostics.add({Severity::warning, entry.place.locate(), std::string(entry.code),
                             std::string(entry.message), entry.count});
        }
    }
}

}  // namespace kiln::vrml
