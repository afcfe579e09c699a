#include "importers/vrml/prototypes.h"

namespace kiln::vrml {
namespace {

// A node and its fields take about this many steps to copy.
constexpr std::uint64_t steps_per_copied_node = 4;

class Expansion {
public:
    Expansion(Element& instance, std::vector<Route>& routes, Library& library)
        : instance_(instance), routes_(routes), library_(library) {}

    void run() {
        const Prototype& prototype = *instance_.prototype;
        for (const Field& field : instance_.fields) arguments_[field.name] = field.value;
        for (const Field& field : prototype.defaults) {
            if (arguments_.contains(field.name)) continue;
            const Value* value = copy(*field.value);
            arguments_[field.name] = value;
        }
        for (const Element* element : prototype.body) {
            const Element* copied = copy(*element);
            if (!instance_.body) instance_.body = copied;
        }
        for (Route route : prototype.routes) {
            route.from.element = copy(*route.from.element);
            route.to.element = copy(*route.to.element);
            routes_.push_back(route);
        }
        instance_.prototype = nullptr;
    }

private:
    const Value* copy(const Value& value) {
        std::vector<const Element*> nodes = value.nodes;
        for (const Element*& node : nodes) node = copy(*node);
        return nodes == value.nodes ? &value : &library_.add(Value{.place = value.place, .nodes = std::move(nodes)});
    }

    const Element* copy(const Element& original) {
        if (const auto found = copies_.find(&original); found != copies_.end()) return found->second;
        const Library::Descent descent(library_, instance_.place);
        bool differs = original.routed || original.prototype;
        std::vector<Field> fields;
        for (const Field& field : original.fields) {
            const Value* value = field.value ? copy(*field.value) : argument(field.is);
            differs |= !field.value || value != field.value;
            if (value) fields.push_back({field.name, value});
        }
        if (!differs) return copies_[&original] = &original;

        Element& element = library_.add(original);
        element.fields = std::move(fields);
        for (const Field& field : original.fields) {
            if (!field.value) instance_.links.push_back({event_name(field.is), {&element, event_name(field.name)}});
        }
        if (element.prototype) Expansion(element, routes_, library_).run();
        return copies_[&original] = &element;
    }

    // Null for an event, which has no value.
    const Value* argument(std::string_view name) const {
        const auto found = arguments_.find(name);
        return found == arguments_.end() ? nullptr : found->second;
    }

    Element& instance_;
    std::vector<Route>& routes_;
    Library& library_;
    std::map<std::string_view, const Value*> arguments_;
    std::unordered_map<const Element*, const Element*> copies_;
};

}  // namespace

void expand_instance(Element& instance, std::vector<Route>& routes, Library& library) {
    library.expansion_steps = capped_sum(library.expansion_steps, instance.prototype->steps);
    check_limit_at(Limit::instances, library.expansion_steps / steps_per_copied_node, instance.place);
    Expansion(instance, routes, library).run();
}

}  // namespace kiln::vrml
