#pragma once

#include "formats/pack/model_view.h"

// Finding a model's parts by name. Each gives the first of exactly that name, in time that grows with the table, so
// look names up once, after loading.
namespace kiln::runtime {

// pack::none if there is none. Tags and joints are nodes.
std::uint32_t find_node(const pack::ModelView& model, std::string_view name);

// These give null if there is none.
const pack::Clip* find_clip(const pack::ModelView& model, std::string_view name);
const pack::NodeSet* find_node_set(const pack::ModelView& model, std::string_view name);
const pack::Variant* find_variant(const pack::ModelView& model, std::string_view name);

// The variants of one action, for a game to choose from: "pain1" and "pain2" for "pain".
std::vector<const pack::Clip*> clips_with_alias(const pack::ModelView& model, std::string_view alias);

}  // namespace kiln::runtime
