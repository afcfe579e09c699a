#include "importers/vrml/census.h"

#include <unordered_set>

#include "importers/vrml/geometry.h"

namespace kiln::vrml {
namespace {

// Property nodes only cost the time to visit them, so more are allowed than nodes that reach the scene.
constexpr std::uint64_t visits_per_instance = 16;

Elements all_children(const Element& element) {
    if (element.type == Type::instance) return {&element.body, element.body ? 1U : 0U};
    for (const std::string_view field : {"children", "choice", "level"}) {
        if (const Elements nodes = element.nodes(field); !nodes.empty()) return nodes;
    }
    return {};
}

struct Totals {
    std::uint64_t visits = 0;
    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;
    std::uint64_t depth = 0;
};

class CensusTaker {
public:
    explicit CensusTaker(Library& library) : library_(library) {}

    Census run(const Document& root) {
        measure(root, {&root.text});
        report_undrawn();
        return std::move(census_);
    }

private:
    static void include(Totals& totals, const Totals& part, Place place) {
        totals.visits = capped_sum(totals.visits, part.visits);
        totals.instances = capped_sum(totals.instances, part.instances);
        totals.triangles = capped_sum(totals.triangles, part.triangles);
        totals.depth = std::max(totals.depth, part.depth);
        check_limit_at(Limit::instances, std::max(totals.instances, totals.visits / visits_per_instance), place);
        check_limit_at(Limit::triangles, totals.triangles, place);
        check_limit_at(Limit::nesting, totals.depth, place);
    }

    Totals measure(const Document& document, Place named_at) {
        const auto [entry, is_new] = by_document_.try_emplace(&document);
        std::optional<Totals>& known = entry->second;
        if (known) return *known;
        if (!is_new) fail(named_at.locate(), "cycle", "'{}' is inlined inside itself", document.text.path());
        census_.documents.push_back(&document);
        Totals totals;
        for (const Element* root : document.roots) include(totals, measure(*root), root->place);
        known = totals;
        return totals;
    }

    Totals measure(const Element& element) {
        if (element.type != Type::instance && !is_placed(element.type)) return {.visits = 1};
        if (const auto found = by_element_.find(&element); found != by_element_.end()) return found->second;
        const Library::Descent descent(library_, element.place);
        census_.has_lights |= is_light(element.type) && element.flag("on", true);
        if (element.type == Type::switch_group || element.type == Type::lod) choosers_.push_back(&element);

        Totals totals{.visits = 1, .instances = 1};
        if (element.type == Type::inline_file) {
            const Document* document = library_.inlined(element);
            if (document) include(totals, measure(*document, element.place), element.place);
        } else if (element.type == Type::shape) {
            const Element* geometry = element.child("geometry");
            if (geometry && is_geometry(geometry->type)) totals.triangles = measure(*geometry).triangles;
        } else if (is_geometry(element.type)) {
            include(totals, {.triangles = estimate_triangles(element)}, element.place);
        } else {
            for (const Element* child : drawn_children(element)) include(totals, measure(*child), element.place);
        }
        ++totals.depth;
        return by_element_[&element] = totals;
    }

    // Exporters also use a Switch as a store of nodes to USE, and those are not lost.
    void report_undrawn() {
        std::unordered_set<const void*> seen;
        for (const Element* chooser : choosers_) {
            const Elements branches = all_children(*chooser);
            if (!seen.insert(branches.data()).second) continue;
            for (const Element* branch : branches) {
                if (by_element_.contains(branch) || (branch->type != Type::instance && !is_placed(branch->type)))
                    continue;
                library_.report.dropped(branch->place, chooser->type == Type::lod
                                                           ? "the coarser levels of LOD nodes"
                                                           : "the branches of Switch nodes that are not chosen");
            }
        }
    }

    Library& library_;
    Census census_;
    std::unordered_map<const Element*, Totals> by_element_;
    std::map<const Document*, std::optional<Totals>> by_document_;  // empty while it is being measured
    std::vector<const Element*> choosers_;
};

}  // namespace

Elements drawn_children(const Element& element) {
    const Elements children = all_children(element);
    std::int32_t chosen = 0;
    if (element.type == Type::switch_group) {
        constexpr std::int32_t every_child = -3;
        const bool is_vrml1 = element.version == Version::vrml1;
        chosen = element.integer(is_vrml1 ? "whichChild" : "whichChoice", -1);
        if (is_vrml1 && chosen == every_child) return children;
    } else if (element.type != Type::lod) {
        return children;
    }
    const auto index = static_cast<std::size_t>(chosen);
    return chosen >= 0 && index < children.size() ? children.subspan(index, 1) : Elements();
}

Census take_census(const Document& root, Library& library) {
    return CensusTaker(library).run(root);
}

}  // namespace kiln::vrml
