#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

namespace kiln::test {

// One triangle for each material, on the one joint "origin".
inline std::string md5_mesh_with(const std::vector<std::string>& materials) {
    std::string text = fmt::format("MD5Version 10\ncommandline \"\"\nnumJoints 1\nnumMeshes {}\n", materials.size());
    text += "joints {\n\"origin\" -1 ( 0 0 0 ) ( 0 0 0 )\n}\n";
    for (const std::string& material : materials) {
        text += fmt::format("mesh {{\nshader \"{}\"\n", material);
        text +=
            "numverts 3\nvert 0 ( 0 0 ) 0 1\nvert 1 ( 1 0 ) 1 1\nvert 2 ( 0 1 ) 2 1\n"
            "numtris 1\ntri 0 0 1 2\n"
            "numweights 3\nweight 0 0 1 ( 0 0 0 )\nweight 1 0 1 ( 1 0 0 )\nweight 2 0 1 ( 0 1 0 )\n}\n";
    }
    return text;
}

// For that mesh: "origin" is at x = frame.
inline std::string md5_slide(int frames) {
    std::string text = fmt::format("MD5Version 10\ncommandline \"\"\nnumFrames {}\nnumJoints 1\n", frames);
    text += "frameRate 10\nnumAnimatedComponents 1\nhierarchy { \"origin\" -1 1 0 }\nbounds { }\n";
    text += "baseframe { ( 0 0 0 ) ( 0 0 0 ) }\n";
    for (int frame = 0; frame < frames; ++frame) text += fmt::format("frame {0} {{ {0} }}\n", frame);
    return text;
}

inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
    return text.replace(text.find(old), old.size(), with);
}

}  // namespace kiln::test
