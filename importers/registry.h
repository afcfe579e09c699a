#pragma once

#include <span>
#include <string>
#include <string_view>

#include "importers/common/import_context.h"

namespace kiln {

struct ModelFormat {
    std::string_view title;     // for help
    std::string_view patterns;  // endings of file names, in lower case, separated by spaces
    ImportedModel (*import)(ImportContext& context);
};

std::span<const ModelFormat> model_formats();
// By the file's name, in any letter case; null if it is not a model's.
const ModelFormat* find_model_format(std::string_view path);
bool has_image_extension(std::string_view path);

// Reads and validates the model at context.path. Throws an Error for a bad one.
ImportedModel import_model(ImportContext& context);

}  // namespace kiln
