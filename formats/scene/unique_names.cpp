#include "formats/scene/unique_names.h"

#include <fmt/core.h>

#include <map>
#include <vector>

#include "formats/base/name_folding.h"

namespace kiln {

void make_names_unique(std::span<std::string> names) {
    std::map<std::string, std::size_t> last_number;  // for every name that is taken
    std::vector<std::string*> repeats;
    for (std::string& name : names) {
        if (!last_number.try_emplace(fold_name(name), 1).second) repeats.push_back(&name);
    }
    for (std::string* name : repeats) {
        std::size_t& number = last_number[fold_name(*name)];
        std::string numbered;
        do {
            numbered = fmt::format("{}_{}", *name, ++number);
        } while (!last_number.try_emplace(fold_name(numbered), 1).second);
        *name = std::move(numbered);
    }
}

}  // namespace kiln
