#include "importers/idtech/game/script.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/base/name_folding.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"
#include "importers/common/resolver.h"

namespace kiln::idtech {
namespace {

constexpr std::size_t no_match = std::string_view::npos;

// A brace, and the two tokens before it if no other brace lies between.
struct Brace {
    std::size_t offset = 0;
    bool opens = false;
    Token type;
    Token name;
    std::size_t match = no_match;  // of an opening brace
};

std::vector<Brace> find_braces(const TextFile& script) {
    std::vector<Brace> braces;
    std::vector<std::size_t> unclosed;
    Brace next;
    for (Lexer lexer(script, script_dialect); !lexer.at_end();) {
        const Token token = lexer.next();
        if (token.kind != Token::Kind::punctuation) {
            next.type = std::exchange(next.name, token);
            continue;
        }
        next.offset = token.offset;
        next.opens = token.text == "{";
        if (next.opens) {
            unclosed.push_back(braces.size());
        } else if (!unclosed.empty()) {
            braces[unclosed.back()].match = braces.size();
            unclosed.pop_back();
        }
        braces.push_back(std::exchange(next, {}));
    }
    return braces;
}

std::optional<DeclarationKind> kind_named(const Token& word) {
    if (word.is("material")) return DeclarationKind::material;
    if (word.is("table")) return DeclarationKind::table;
    if (word.is("skin")) return DeclarationKind::skin;
    if (word.is("model")) return DeclarationKind::model;
    if (word.is("entityDef")) return DeclarationKind::entity;
    return std::nullopt;
}

DeclarationKind default_kind(const std::string& path) {
    const std::string extension = file_extension(path);
    if (extension == ".def") return DeclarationKind::entity;
    if (extension == ".skin") return DeclarationKind::skin;
    return extension == ".shader" ? DeclarationKind::shader : DeclarationKind::material;
}

// Empty for a type such as `export` or `particle`, and for a block with no name.
std::optional<DeclarationKind> kind_of(const Brace& open, DeclarationKind untyped) {
    if (open.name.kind == Token::Kind::end) return std::nullopt;
    const bool has_type = open.type.kind == Token::Kind::word && !open.name.starts_line;
    if (untyped == DeclarationKind::shader) return has_type ? std::nullopt : std::optional(untyped);
    if (const std::optional<DeclarationKind> named = kind_named(open.type)) return named;
    return has_type ? std::nullopt : std::optional(untyped);
}

// Whether a brace within one declaration in truth opens the next. `unclosed` says that a brace is known to be missing,
// so that less evidence will do.
bool starts_declaration(const Brace& brace, std::string_view text, bool unclosed) {
    if (!brace.opens || brace.name.kind == Token::Kind::end) return false;
    if (brace.type.starts_line && !brace.name.starts_line && kind_named(brace.type)) return true;
    const bool at_margin = brace.name.starts_line && brace.name.offset > 0 &&
                           (text[brace.name.offset - 1] == '\n' || text[brace.name.offset - 1] == '\r');
    if (!at_margin || brace.name.text.find_first_of("(),") != std::string_view::npos) return false;
    return unclosed || brace.name.text.find('/') != std::string_view::npos;
}

}  // namespace

Declaration::Declaration(DeclarationKind kind, std::string name, TextFile body, bool closed)
    : kind_(kind), name_(std::move(name)), body_(std::move(body)), closed_(closed) {}

Hash Declaration::hash() const {
    return hash_text(fmt::format("{} {} {}\n{}", static_cast<int>(kind_), closed_, name_, body_.text()));
}

TextFile Declaration::body(Diagnostics& diagnostics) const {
    TextFile text = body_;
    if (!closed_) {
        diagnostics.warn(text.locate(0), "unclosed-declaration",
                         "'{}' lacks a closing brace; ending it at the next declaration or the end of the file", name_);
    }
    return text;
}

std::vector<Declaration> split_script(const TextFile& script) {
    const DeclarationKind untyped = default_kind(script.path());
    const std::vector<Brace> braces = find_braces(script);
    std::vector<Declaration> declarations;
    for (std::size_t at = 0; at < braces.size();) {
        const Brace& open = braces[at++];
        if (!open.opens) continue;
        const std::size_t last = std::min(open.match, braces.size());
        while (at < last && !starts_declaration(braces[at], script.text(), open.match == no_match)) ++at;
        const bool closed = at == open.match;
        std::size_t end = script.text().size();
        if (closed) {
            end = braces[at].offset;
        } else if (at < braces.size()) {
            end = braces[at].name.starts_line ? braces[at].name.offset : braces[at].type.offset;
        }
        if (const std::optional<DeclarationKind> kind = kind_of(open, untyped)) {
            declarations.emplace_back(*kind, std::string(open.name.text), script.part(open.offset + 1, end), closed);
        }
    }
    return declarations;
}

std::string name_key(std::string_view name) {
    return fold_name(tidy_file_name(name));
}

std::string stem_key(std::string_view name) {
    return std::string(without_extension(name_key(name)));
}

void skip_statement(Lexer& lexer) {
    while (!lexer.at_line_end() && !lexer.peek().is("{") && !lexer.peek().is("}")) lexer.next();
}

}  // namespace kiln::idtech
