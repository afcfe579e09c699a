#include "player/runtime/names.h"

namespace kiln::runtime {
namespace {

template <class Record>
const Record* find_named(const pack::ModelView& model, std::span<const Record> records, std::string_view name) {
    for (const Record& record : records) {
        if (model.text(record.name) == name) return &record;
    }
    return nullptr;
}

}  // namespace

std::uint32_t find_node(const pack::ModelView& model, std::string_view name) {
    const pack::Node* node = find_named(model, model.nodes, name);
    return node ? static_cast<std::uint32_t>(node - model.nodes.data()) : pack::none;
}

const pack::Clip* find_clip(const pack::ModelView& model, std::string_view name) {
    return find_named(model, model.animation.clips, name);
}

const pack::NodeSet* find_node_set(const pack::ModelView& model, std::string_view name) {
    return find_named(model, model.animation.node_sets, name);
}

const pack::Variant* find_variant(const pack::ModelView& model, std::string_view name) {
    return find_named(model, model.shading.variants, name);
}

std::vector<const pack::Clip*> clips_with_alias(const pack::ModelView& model, std::string_view alias) {
    std::vector<const pack::Clip*> clips;
    for (const pack::Clip& clip : model.animation.clips) {
        if (clip.alias.count > 0 && model.text(clip.alias) == alias) clips.push_back(&clip);
    }
    return clips;
}

}  // namespace kiln::runtime
