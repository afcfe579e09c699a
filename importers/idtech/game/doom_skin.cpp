#include "importers/idtech/game/doom_skin.h"

#include "formats/base/paths.h"

namespace kiln::idtech {

const MaterialName* DoomSkin::replacement(std::string_view material) const {
    auto swap = swaps.find(stem_key(material));
    if (swap == swaps.end()) swap = swaps.find("*");
    return swap == swaps.end() ? nullptr : &swap->second;
}

DoomSkin parse_doom_skin(const Declaration& declaration, Diagnostics& diagnostics) {
    DoomSkin skin{.name = std::string(without_extension(declaration.name()))};
    const TextFile body = declaration.body(diagnostics);
    for (Lexer lexer(body, script_dialect); !lexer.at_end();) {
        const Token from = lexer.next();
        if (lexer.at_end()) {
            diagnostics.warn(lexer.locate(from), "bad-skin", "nothing follows '{}' in the skin '{}'; ignoring it",
                             from.text, skin.name);
            break;
        }
        const Token to = lexer.next();
        if (from.is("model")) {
            skin.models.push_back(stem_key(to.text));
        } else if (!skin.swaps.contains("*")) {  // the first match wins, and that one matches everything
            skin.swaps.try_emplace(stem_key(from.text), MaterialName{std::string(to.text), lexer.locate(to)});
        }
    }
    return skin;
}

}  // namespace kiln::idtech
