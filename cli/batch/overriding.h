#pragma once

#include <string>
#include <string_view>
#include <vector>

// How the folders and archives of one game override each other when they are cooked together.
namespace kiln {

// Whether the files of the source `a` replace those of the same path in `b`: a mod beside its base game, or a later
// .pk3 or .pk4 beside an earlier one.
bool overrides(const std::string& a, const std::string& b);

// Reorders sources so that each comes before those that it overrides.
void put_overriding_first(std::vector<std::string>& paths);

// A file goes by the same name whether it is loose or packed: "base/pak0.pk4/a.tga" is "base/a.tga".
std::string without_game_archives(std::string_view name);

}  // namespace kiln
