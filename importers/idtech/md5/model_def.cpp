#include "importers/idtech/md5/model_def.h"

#include <algorithm>
#include <set>
#include <utility>

#include "formats/base/input_limits.h"
#include "formats/base/strings.h"
#include "importers/common/numbers.h"
#include "importers/idtech/md5/md5_text.h"

namespace kiln::idtech {
namespace {

constexpr Dialect def_dialect{.punctuation = "{}(),", .slash_comments = true};

Written read_written(Lexer& lexer, std::string_view what) {
    Written written{.location = lexer.here()};
    written.text = lexer.name(what);
    return written;
}

// The declarations that are being read, each inheriting from the next.
class InheritanceChain {
public:
    explicit InheritanceChain(const Declaration& first) : chain_{&first} {}

    const Declaration& enter(const Written& parent, GameFiles& game) {
        const Declaration* declaration = game.find_declaration(chain_[0]->kind(), parent.text);
        if (!declaration) {
            fail(parent.location, "missing-declaration",
                 "'{}' inherits from '{}', which no script declares; --root adds a game folder or archive",
                 chain_.back()->name(), parent.text);
        }
        if (const auto again = std::ranges::find(chain_, declaration); again != chain_.end()) {
            std::vector<std::string> names;
            for (auto at = again; at != chain_.end(); ++at) names.push_back((*at)->name());
            fail(parent.location, "inherit-cycle", "'{}' inherits from itself: {} -> {}", names[0], join(names, " -> "),
                 names[0]);
        }
        check_limit(Limit::nesting, chain_.size(), parent.location);
        chain_.push_back(declaration);
        return *declaration;
    }
    void leave() { chain_.pop_back(); }

private:
    std::vector<const Declaration*> chain_;
};

// "pain" for "pain2".
std::string alias_of(const std::string& name) {
    const std::size_t last = name.find_last_not_of("0123456789");
    return last == std::string::npos || last + 1 == name.size() ? "" : name.substr(0, last + 1);
}

// Commands may share a line in a hand-written file.
bool at_frame_command(const Lexer& lexer) {
    if (!lexer.peek().is("frame")) return false;
    Lexer ahead = lexer;
    ahead.next();
    return parse_integer(ahead.peek().text).has_value();
}

// Flags steer the game and are not kept. Any other word may be a misspelt `frame`, whose event would be lost.
void skip_anim_flag(Lexer& lexer, Diagnostics& diagnostics) {
    const Token flag = lexer.next();
    if (flag.is("prevent_idle_override") || flag.is("random_cycle_start") || flag.is("ai_no_turn") ||
        flag.is("anim_turn")) {
        return;
    }
    diagnostics.warn(lexer.locate(flag), "unknown-keyword",
                     "'{}' is neither 'frame' nor a known flag; skipping its line", excerpt(flag.text));
    skip_statement(lexer);
}

void read_frame_commands(Lexer& lexer, AnimDef& anim, Diagnostics& diagnostics) {
    while (!lexer.at_end() && !lexer.accept("}")) {
        if (lexer.accept(",")) continue;
        if (!lexer.accept("frame")) {
            skip_anim_flag(lexer, diagnostics);
            continue;
        }
        FrameCommand& command = anim.commands.emplace_back(FrameCommand{.location = lexer.here()});
        command.frame = lexer.integer();
        if (at_frame_command(lexer)) fail(command.location, "syntax", "this frame has no command");
        command.event.name = lexer.name("a command");
        while (!lexer.at_line_end() && !lexer.peek().is("}") && !at_frame_command(lexer)) {
            const Token argument = lexer.next();
            if (!argument.is(",")) command.event.arguments.emplace_back(argument.text);
        }
    }
}

AnimDef read_anim(Lexer& lexer, Diagnostics& diagnostics) {
    AnimDef anim{.name = lexer.name("the name of an animation")};
    anim.alias = alias_of(anim.name);
    if (lexer.peek().is("anim")) lexer.fail_expecting("the path of an .md5anim");
    do {
        anim.files.push_back(read_written(lexer, "the path of an .md5anim"));
    } while (lexer.accept(","));
    if (lexer.accept("{")) read_frame_commands(lexer, anim, diagnostics);
    return anim;
}

ChannelDef read_channel(Lexer& lexer) {
    ChannelDef channel{.name = lexer.name("the name of a channel")};
    lexer.expect("(");
    std::string signs;
    while (!lexer.accept(")")) {
        Written term = read_written(lexer, "a joint or ')'");
        term.text.insert(0, std::exchange(signs, {}));
        if (term.text.size() <= 2 && term.text.find_first_not_of("-*") == std::string::npos) {
            signs = term.text;
        } else {
            channel.terms.push_back(std::move(term));
        }
    }
    return channel;
}

// The animations of a model by name, as its statements add and remove them.
class AnimList {
public:
    AnimList() = default;
    explicit AnimList(std::vector<AnimDef> inherited) : anims_(std::move(inherited)) {
        for (std::size_t i = 0; i < anims_.size(); ++i) {
            inherited_[to_lower(anims_[i].name)] = i;
            record(i);
        }
    }

    // It replaces an inherited one of its name. Two of one name in one declaration are variants, and are numbered.
    void add(AnimDef anim) {
        const std::string written = anim.name;
        if (const auto old = inherited_.extract(to_lower(written))) {
            anims_[old.mapped()] = std::move(anim);
            record(old.mapped());
            return;
        }
        while (names_.contains(to_lower(anim.name))) {
            anim.name = fmt::format("{}_{}", written, ++repeats_[to_lower(written)] + 1);
            if (anim.alias.empty()) anim.alias = written;
        }
        anims_.push_back(std::move(anim));
        record(anims_.size() - 1);
    }

    // By name or alias. Returns whether there was any.
    bool remove(const std::string& name) {
        const auto called = by_name_or_alias_.extract(to_lower(name));
        if (!called) return false;
        for (const std::size_t i : called.mapped()) {
            if (anims_[i].files.empty()) continue;
            anims_[i].files.clear();
            names_.erase(to_lower(anims_[i].name));
        }
        return true;
    }

    std::vector<AnimDef> finish() {
        std::erase_if(anims_, [](const AnimDef& anim) { return anim.files.empty(); });
        return std::move(anims_);
    }

private:
    void record(std::size_t i) {
        names_.insert(to_lower(anims_[i].name));
        by_name_or_alias_[to_lower(anims_[i].name)].push_back(i);
        if (!anims_[i].alias.empty()) by_name_or_alias_[to_lower(anims_[i].alias)].push_back(i);
    }

    std::vector<AnimDef> anims_;  // a removed one has no files
    std::set<std::string> names_;
    std::map<std::string, std::size_t> inherited_;
    std::map<std::string, std::size_t> repeats_;
    std::map<std::string, std::vector<std::size_t>> by_name_or_alias_;
};

class ModelDefReader {
public:
    ModelDefReader(const Declaration& first, GameFiles& game) : game_(game), chain_(first) {}

    const ModelDef& read(const Declaration& declaration) {
        if (const auto known = read_.find(&declaration); known != read_.end()) return known->second;
        const TextFile body = declaration.body(game_.diagnostics());
        ModelDef def;
        AnimList anims;
        for (Lexer lexer(body, def_dialect); !lexer.at_end();) read_statement(lexer, def, anims);
        def.name = declaration.name();
        def.location = body.locate(0);
        def.anims = anims.finish();
        return read_[&declaration] = std::move(def);
    }

private:
    void read_statement(Lexer& lexer, ModelDef& def, AnimList& anims) {
        if (lexer.accept("inherit")) {
            def = read(chain_.enter(read_written(lexer, "the name of a model"), game_));
            chain_.leave();
            anims = AnimList(std::move(def.anims));
        } else if (lexer.accept("mesh")) {
            def.mesh = read_written(lexer, "the path of an .md5mesh");
        } else if (lexer.accept("skin")) {
            def.skin = read_written(lexer, "the name of a skin");
        } else if (lexer.accept("offset")) {
            lexer.set_dialect(md5_dialect);
            def.offset = read_md5_vector(lexer);
            lexer.set_dialect(def_dialect);
        } else if (lexer.accept("channel")) {
            ChannelDef channel = read_channel(lexer);
            std::erase_if(def.channels,
                          [&](const ChannelDef& old) { return equal_ignoring_case(old.name, channel.name); });
            def.channels.push_back(std::move(channel));
        } else if (lexer.accept("anim")) {
            anims.add(read_anim(lexer, game_.diagnostics()));
        } else if (lexer.accept("remove")) {
            const Written name = read_written(lexer, "the name of an animation");
            if (!anims.remove(name.text)) {
                game_.diagnostics().warn(name.location, "unknown-anim",
                                         "there is no animation '{}' to remove; going on", name.text);
            }
        } else {
            const Token keyword = lexer.next();
            game_.diagnostics().warn(lexer.locate(keyword), "unknown-keyword",
                                     "'{}' in a model is not known; skipping its line", excerpt(keyword.text));
            if (!keyword.is("{")) skip_statement(lexer);
            if (keyword.is("{") || lexer.accept("{")) lexer.skip_block();
        }
    }

    GameFiles& game_;
    InheritanceChain chain_;
    std::map<const Declaration*, ModelDef> read_;
};

}  // namespace

ModelDef read_model_def(const Declaration& declaration, GameFiles& game) {
    return ModelDefReader(declaration, game).read(declaration);
}

std::map<std::string, Written> read_entity_def(const Declaration& declaration, GameFiles& game) {
    std::map<std::string, Written> all;
    InheritanceChain chain(declaration);
    for (const Declaration* next = &declaration; next;) {
        std::map<std::string, Written> own;
        const TextFile body = next->body(game.diagnostics());
        for (Lexer lexer(body, script_dialect); !lexer.at_end();) {
            const std::string key = to_lower(lexer.name("a key"));
            own[key] = read_written(lexer, "a value");
        }
        const auto parent = own.extract("inherit");
        next = parent && !parent.mapped().text.empty() ? &chain.enter(parent.mapped(), game) : nullptr;
        all.merge(own);
    }
    return all;
}

}  // namespace kiln::idtech
