#include "importers/idtech/materials/doom_image.h"

#include <algorithm>
#include <array>

#include "formats/base/input_limits.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"

namespace kiln::idtech {
namespace {

struct ImageProgram {
    std::string_view name;
    ImageOp op;
    std::size_t images;
    std::size_t numbers;
};

constexpr auto image_programs = std::to_array<ImageProgram>({
    {"heightmap", ImageOp::doom_heightmap, 1, 1},
    {"addnormals", ImageOp::doom_add_normals, 2, 0},
    {"smoothnormals", ImageOp::doom_smooth_normals, 1, 0},
    {"add", ImageOp::add, 2, 0},
    {"scale", ImageOp::scale, 1, 4},
    {"invertAlpha", ImageOp::invert_alpha, 1, 0},
    {"invertColor", ImageOp::invert_color, 1, 0},
    {"makeIntensity", ImageOp::make_intensity, 1, 0},
    {"makeAlpha", ImageOp::make_alpha, 1, 0},
});

ImageExpression named_image(const std::string& name) {
    const bool built_in = name.starts_with('_') && name.find_first_of("/\\.") == std::string::npos;
    if (!built_in) return missing_image(name);
    if (equal_ignoring_case(name, "_black")) return solid_image(0, 0, 0, 0);
    if (equal_ignoring_case(name, "_flat")) return solid_image(128 / 255.0, 128 / 255.0, 1);
    if (equal_ignoring_case(name, "_default")) return solid_image(1, 0, 1);
    return solid_image(1, 1, 1);
}

ImageExpression read_nested_program(Lexer& lexer, std::uint64_t depth) {
    check_limit(Limit::nesting, depth, lexer.here());
    const Token first = lexer.peek();
    const std::string name = lexer.name("an image");
    if (!lexer.accept("(")) return named_image(name);
    const auto program = std::ranges::find_if(image_programs, [&](const auto& each) { return first.is(each.name); });
    if (program == image_programs.end()) {
        fail(lexer.locate(first), "syntax", "'{}' is not an image program", excerpt(name));
    }
    ImageExpression expression{.op = program->op};
    for (std::size_t i = 0; i < program->images; ++i) {
        if (i > 0) lexer.expect(",");
        expression.inputs.push_back(read_nested_program(lexer, depth + 1));
    }
    for (std::size_t i = 0; i < program->numbers; ++i) {
        lexer.expect(",");
        expression.numbers.push_back(lexer.real());
    }
    lexer.expect(")");
    return expression;
}

}  // namespace

ImageExpression read_image_program(Lexer& lexer) {
    return read_nested_program(lexer, 0);
}

ImageExpression cube_image(std::string_view name, bool from_camera) {
    const auto face = [&](std::string_view side) {
        return missing_image(fmt::format("{}_{}", without_extension(name), side));
    };
    ImageExpression cube{.op = ImageOp::cube_from_faces};
    if (!from_camera) {
        cube.inputs = {face("px"), face("nx"), face("py"), face("ny"), face("pz"), face("nz")};
        return cube;
    }
    const auto transposed = [&](std::string_view side) { return apply(ImageOp::transpose, face(side)); };
    cube.inputs = {transposed("forward"),
                   apply(ImageOp::flip_y, apply(ImageOp::flip_x, transposed("back"))),
                   apply(ImageOp::flip_y, face("left")),
                   apply(ImageOp::flip_x, face("right")),
                   transposed("up"),
                   transposed("down")};
    return cube;
}

bool is_rendered_image(std::string_view name) {
    return starts_with_ignoring_case(name, "_current") || starts_with_ignoring_case(name, "_scratch") ||
           equal_ignoring_case(name, "_accum") || equal_ignoring_case(name, "_cinematic");
}

}  // namespace kiln::idtech
