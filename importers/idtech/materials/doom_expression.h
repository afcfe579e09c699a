#pragma once

#include <map>

#include "formats/scene/material.h"
#include "importers/idtech/game/game_files.h"

namespace kiln::idtech {

// For the body of a material, where a name is a path and so may hold "/" and "-".
inline constexpr Dialect material_dialect{.punctuation = "{}(),", .slash_comments = true};

// Reads the expressions of one material. Entity parameters take their defaults: parm0 to parm3 are 1, and the rest 0.
class ExpressionReader {
public:
    // The tables that the expressions use are added to `tables`.
    ExpressionReader(Lexer& lexer, GameFiles& game, std::vector<LookupTable>& tables)
        : lexer_(lexer), game_(game), tables_(tables) {}

    // The lexer is in material_dialect before and after. Throws an Error for a bad expression.
    TimeExpression read();

private:
    TimeExpression read_level(int level, int depth);
    TimeExpression read_term(int depth);
    TimeExpression read_table_lookup(const Token& name, int depth);
    std::optional<TimeOp> accept_operator(int level);

    Lexer& lexer_;
    GameFiles& game_;
    std::vector<LookupTable>& tables_;
    std::map<const Declaration*, std::size_t> table_numbers_;
};

}  // namespace kiln::idtech
