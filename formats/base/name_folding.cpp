#include "formats/base/name_folding.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "formats/base/strings.h"

namespace kiln {

std::string fold_name(std::string_view name) {
    if (std::ranges::none_of(name, [](char c) { return (c & 0x80) != 0; })) return to_lower(name);
    utf8proc_uint8_t* folded = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), static_cast<utf8proc_ssize_t>(name.size()),
                     &folded, static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
    if (size < 0) return to_lower(name);  // not UTF-8
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
    std::string plain;
    for (const char c : std::string_view(reinterpret_cast<const char*>(folded), static_cast<std::size_t>(size))) {
        // A no-break space matches a plain one.
        if (c == '\xA0' && plain.ends_with('\xC2')) {
            plain.back() = ' ';
        } else {
            plain += c;
        }
    }
    return plain;
}

}  // namespace kiln
