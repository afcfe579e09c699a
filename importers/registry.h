#pragma once

#include <span>
#include <string>
#include <string_view>

#include "importers/common/import_context.h"

namespace kiln {

// A folder is cooked tier by tier, leaving out the files that an earlier tier has already read.
enum class ModelTier : std::uint8_t {
    assembly,  // puts a model together from other files
    model,
    accessory,  // usually belongs to a model, as a clip does
};

struct ModelFormat {
    std::string_view title;     // for help
    std::string_view patterns;  // endings of file names, in lower case, separated by spaces
    ImportedModel (*import)(ImportContext& context);
    ModelTier tier = ModelTier::model;
    // For a format whose files may give several models, or none.
    std::vector<ListedModel> (*list)(ImportContext& context) = nullptr;
};

std::span<const ModelFormat> model_formats();
// By the file's name, in any letter case; null if it is not a model's.
const ModelFormat* find_model_format(std::string_view path);
bool has_image_extension(std::string_view path);

// Reads and validates the model at context.path. Throws an Error for a bad one.
ImportedModel import_model(ImportContext& context);

}  // namespace kiln
