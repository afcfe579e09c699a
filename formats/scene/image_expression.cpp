#include "formats/scene/image_expression.h"

#include <fmt/core.h>

#include "formats/base/hash.h"

namespace kiln {

ImageExpression file_image(std::string path) {
    return {.op = ImageOp::file, .name = std::move(path)};
}

ImageExpression missing_image(std::string name_as_written) {
    return {.op = ImageOp::missing, .name = std::move(name_as_written)};
}

ImageExpression embedded_image(std::string label, EmbeddedImage image) {
    return {.op = ImageOp::embedded,
            .name = std::move(label),
            .embedded = std::make_shared<const EmbeddedImage>(std::move(image))};
}

ImageExpression solid_image(double red, double green, double blue, double alpha) {
    return {.op = ImageOp::solid, .numbers = {red, green, blue, alpha}};
}

ImageExpression apply(ImageOp op, ImageExpression input, std::vector<double> numbers) {
    ImageExpression expression{.op = op, .numbers = std::move(numbers)};
    expression.inputs.push_back(std::move(input));
    return expression;
}

ImageExpression apply_to_pair(ImageOp op, ImageExpression first, ImageExpression second, std::vector<double> numbers) {
    ImageExpression expression = apply(op, std::move(first), std::move(numbers));
    expression.inputs.push_back(std::move(second));
    return expression;
}

ImageExpression resized_image(ImageExpression input, const ImageSize& size, ResizeFilter filter) {
    const auto number = [](auto value) { return static_cast<double>(value); };
    return apply(ImageOp::resize, std::move(input),
                 {number(size.width), number(size.height), size.percent, number(size.power_of_two),
                  number(size.longest_side), number(filter)});
}

std::vector<const ImageExpression*> source_images(const ImageExpression& expression) {
    std::vector<const ImageExpression*> leaves;
    if (expression.op == ImageOp::file || expression.op == ImageOp::missing || expression.op == ImageOp::embedded) {
        leaves.push_back(&expression);
    }
    for (const ImageExpression& input : expression.inputs) {
        for (const ImageExpression* leaf : source_images(input)) leaves.push_back(leaf);
    }
    return leaves;
}

std::string canonical_form(const ImageExpression& expression) {
    std::string form = fmt::format("{}(", static_cast<int>(expression.op));
    if (const EmbeddedImage* image = expression.embedded.get()) {
        form += fmt::format("{} {} {}x{}x{}", to_string(hash_bytes(image->encoded)),
                            to_string(hash_bytes(image->pixels.samples)), image->pixels.width, image->pixels.height,
                            image->pixels.channels);
    } else if (expression.op != ImageOp::missing) {
        form += fmt::format("{}:{}", expression.name.size(), expression.name);
    }
    for (const double number : expression.numbers) form += fmt::format(",{}", number);
    for (const ImageExpression& input : expression.inputs) form += fmt::format(",{}", canonical_form(input));
    form += ')';
    return form;
}

}  // namespace kiln
