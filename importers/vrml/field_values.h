#pragma once

#include "importers/common/lexer.h"
#include "importers/vrml/document.h"

namespace kiln::vrml {

bool starts_number(const Token& token);

// Reads the value of a field of any type but nodes. `field` is its name.
void read_value(Lexer& lexer, std::string_view field, FieldType type, Value& value, Report& report);

// Reads "WORD" or "(ONE | TWO)".
std::vector<std::string> read_words(Lexer& lexer);

}  // namespace kiln::vrml
