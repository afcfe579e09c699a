#pragma once

#include <string>

namespace kiln {

struct StarterRecipe {
    std::string text;
    std::size_t models = 0;  // files
    std::size_t images = 0;
};

// A commented recipe for what `folder` holds. It changes no cook setting, but shows those that look useful there.
StarterRecipe make_starter_recipe(const std::string& folder);

}  // namespace kiln
