#include "importers/idtech/md5/md5_text.h"

#include <algorithm>
#include <cmath>

#include "formats/base/strings.h"

namespace kiln::idtech {

void read_md5_header(Lexer& lexer) {
    lexer.expect("MD5Version");
    const Token version = lexer.peek();
    if (lexer.integer() != 10) {
        fail(lexer.locate(version), "unsupported-version", "this is MD5 version {}, and kiln reads only version 10",
             excerpt(version.text));
    }
    // Some exporters put quotes within the string, so it is read as all that comes before the first count.
    if (!lexer.accept("commandline")) return;
    const auto at_count = [&] {
        return lexer.peek().is("numJoints") || lexer.peek().is("numFrames") || lexer.peek().is("numMeshes");
    };
    while (!lexer.at_end() && !at_count()) lexer.next();
}

std::uint32_t read_md5_count(Lexer& lexer, std::string_view keyword, std::string_view what, std::size_t least_size) {
    lexer.expect(keyword);
    const Token token = lexer.peek();
    const std::uint32_t count = lexer.index();
    if (std::uint64_t{count} * least_size > lexer.file().text().size() - token.offset) {
        fail(lexer.locate(token), "cut-short",
             "{} {} are declared, more than the file could hold; it is cut short or damaged", count, what);
    }
    return count;
}

void expect_md5_item(Lexer& lexer, std::string_view keyword, std::uint32_t index, std::uint32_t count) {
    if (!lexer.accept(keyword))
        lexer.fail_expecting(fmt::format("'{}' {} of the {} declared", keyword, index + 1, count));
}

Md5Joint read_md5_joint(Lexer& lexer, std::uint32_t joint_count) {
    Md5Joint joint{.offset = lexer.peek().offset};
    joint.name = lexer.name("a joint's name");
    const Token token = lexer.peek();
    const std::int64_t parent = lexer.integer();
    if (parent >= joint_count) {
        fail(lexer.locate(token), "bad-index", "the parent of '{}' is joint {}, but the file has {}", joint.name,
             parent, counted(joint_count, "joint"));
    }
    if (parent >= 0) joint.parent = static_cast<std::uint32_t>(parent);
    return joint;
}

Vec3 read_md5_vector(Lexer& lexer) {
    lexer.expect("(");
    const Vec3 vector{lexer.real(), lexer.real(), lexer.real()};
    lexer.expect(")");
    return vector;
}

Quat md5_rotation(Vec3 xyz) {
    const double w = -std::sqrt(std::max(0.0, 1 - glm::dot(glm::dvec3(xyz), glm::dvec3(xyz))));
    return unit_rotation(Quat(static_cast<float>(w), xyz));
}

std::vector<std::uint32_t> sort_md5_joints(std::vector<Md5Joint>& joints, const TextFile& file) {
    std::vector<std::uint32_t> new_index(joints.size(), no_index);
    std::vector<Md5Joint> sorted;
    std::vector<std::uint32_t> chain;  // a joint and its unplaced ancestors
    for (std::uint32_t first = 0; first < joints.size(); ++first) {
        for (std::uint32_t at = first; at != no_index && new_index[at] == no_index; at = joints[at].parent) {
            if (chain.size() == joints.size()) {
                fail(file.locate(joints[at].offset), "parent-cycle", "the joint '{}' is its own ancestor",
                     joints[at].name);
            }
            chain.push_back(at);
        }
        for (; !chain.empty(); chain.pop_back()) {
            new_index[chain.back()] = static_cast<std::uint32_t>(sorted.size());
            Md5Joint& joint = sorted.emplace_back(joints[chain.back()]);
            if (joint.parent != no_index) joint.parent = new_index[joint.parent];
        }
    }
    joints = std::move(sorted);
    return new_index;
}

}  // namespace kiln::idtech
