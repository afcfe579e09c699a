#pragma once

#include <glm/ext/quaternion_common.hpp>
#include <span>
#include <string>
#include <vector>

#include "formats/scene/transform.h"
#include "importers/common/lexer.h"

// What .md5mesh and .md5anim files have in common.
namespace kiln::idtech {

inline constexpr Dialect md5_dialect{.punctuation = "{}()", .slash_comments = true, .decimal_commas = true};

struct Md5Joint {
    std::string name;
    std::uint32_t parent = no_index;
    std::size_t offset = 0;  // in the text
};

// Reads the version and the command line.
void read_md5_header(Lexer& lexer);
// `keyword N`, for a count of items that take at least `least_size` characters each. `what` is plural.
std::uint32_t read_md5_count(Lexer& lexer, std::string_view keyword, std::string_view what, std::size_t least_size);
// Throws an Error that blames the count unless the next token is `keyword`, which starts item `index` of `count`.
void expect_md5_item(Lexer& lexer, std::string_view keyword, std::uint32_t index, std::uint32_t count);

// A joint's name and parent.
Md5Joint read_md5_joint(Lexer& lexer, std::uint32_t joint_count);
// `( x y z )`
Vec3 read_md5_vector(Lexer& lexer);
// The rotation whose x, y and z are given. The w that MD5 leaves out is negative.
Quat md5_rotation(Vec3 xyz);

// Puts parents before their children, and otherwise keeps the order. Returns the new index of each joint. Throws an
// Error if a joint is its own ancestor.
std::vector<std::uint32_t> sort_md5_joints(std::vector<Md5Joint>& joints, const TextFile& file);

}  // namespace kiln::idtech
