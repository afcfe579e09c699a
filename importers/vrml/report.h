#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/base/input_limits.h"
#include "importers/common/text_file.h"

namespace kiln::vrml {

// A place in a file. Finding its line and column costs time, so that waits until there is something to say.
struct Place {
    const TextFile* file = nullptr;
    std::size_t offset = 0;

    Location locate() const { return file->locate(offset); }
};

inline void check_limit_at(Limit which, std::uint64_t amount, Place place) {
    if (amount > limit(which)) check_limit(which, amount, place.locate());
}

// Counts warnings over all the files of one model, so that each is given once, at its first place.
class Report {
public:
    void warn(Place place, std::string_view code, std::string_view message, std::uint64_t count = 1);
    // `what` is plural.
    void dropped(Place place, std::string_view what, std::uint64_t count = 1) { warn(place, {}, what, count); }
    void write_to(Diagnostics& diagnostics) const;

private:
    struct Entry {
        Place place;
        std::string_view code;  // empty for something dropped
        std::string_view message;
        std::uint64_t count = 0;
    };

    std::vector<Entry> entries_;
    std::map<std::string, std::size_t, std::less<>> by_message_;
};

}  // namespace kiln::vrml
