#pragma once

#include <deque>
#include <unordered_map>

#include "importers/common/import_context.h"
#include "importers/vrml/document.h"

namespace kiln::vrml {

// The files of one model, each parsed once, and the storage of all that they hold.
class Library {
public:
    explicit Library(ImportContext& import_context) : context(import_context) {}

    // A document that is still open is being parsed further up the stack.
    const Document& load(const std::string& path);
    // The VRML file that a URL names, without its "#name". Nothing is ever fetched.
    const Document* load_url(std::string_view url, Place named_at);
    // The file of an Inline or WWWInline; null, with a warning, if it is missing.
    const Document* inlined(const Element& element);

    Element& add(Element element) { return elements_.emplace_back(std::move(element)); }
    Value& add(Value value) { return values_.emplace_back(std::move(value)); }
    Prototype& add(Prototype prototype) { return prototypes_.emplace_back(std::move(prototype)); }

    // Counts one level of recursion for as long as it lives. Parsing, expanding and loading share the one depth,
    // since each may start inside another.
    class Descent {
    public:
        Descent(Library& library, Place place) : depth_(library.depth_) {
            check_limit_at(Limit::nesting, depth_ + 1, place);
            ++depth_;
        }
        Descent(const Descent&) = delete;
        Descent& operator=(const Descent&) = delete;
        ~Descent() { --depth_; }

    private:
        std::uint64_t& depth_;
    };

    ImportContext& context;
    Report report;
    std::uint64_t expansion_steps = 0;  // of all PROTO instances so far

private:
    std::map<std::string, Document> documents_;
    std::unordered_map<const Value*, const Document*> inlined_;
    std::deque<Element> elements_;
    std::deque<Value> values_;
    std::deque<Prototype> prototypes_;
    std::uint64_t depth_ = 0;
};

// What the resolver should look for: a URL less its "file:" and, if it is a web address, its query.
std::string_view url_path(std::string_view url);

// Sums that stop short of overflow, however often instancing doubles them.
inline std::uint64_t capped_sum(std::uint64_t a, std::uint64_t b) {
    return std::min(a + b, std::uint64_t{1} << 62);
}

}  // namespace kiln::vrml
