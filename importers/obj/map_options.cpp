#include "importers/obj/map_options.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/base/strings.h"
#include "importers/common/numbers.h"

namespace kiln::obj {
namespace {

class MapOptionReader {
public:
    explicit MapOptionReader(std::string_view rest) : words_(split_words(rest)) {}

    MapOptions read() {
        while (take_option()) {
        }
        const std::size_t first = next_;
        while (next_ < words_.size() && (next_ == first || !is_option(words_[next_]))) ++next_;
        if (next_ > first) options_.name.assign(words_[first].begin(), words_[next_ - 1].end());
        while (take_option()) {
        }
        return std::move(options_);
    }

private:
    static bool is_option(std::string_view word) {
        constexpr auto names =
            std::to_array<std::string_view>({"-o", "-s", "-t", "-mm", "-bm", "-boost", "-texres", "-clamp", "-blendu",
                                             "-blendv", "-cc", "-imfchan", "-type", "-colorspace"});
        return std::ranges::find(names, to_lower(word)) != names.end();
    }

    // Up to `most` numbers, over the defaults in `values`. The last word is never one while the name is still to come.
    Vec3 take_numbers(int most, Vec3 values) {
        for (int i = 0; i < most && next_ + (options_.name.empty() ? 1 : 0) < words_.size(); ++i) {
            const std::optional<float> value = parse_real(words_[next_], true);
            if (!value || !std::isfinite(*value)) break;
            values[i] = *value;
            ++next_;
        }
        return values;
    }

    bool take_option() {
        if (next_ == words_.size() || !is_option(words_[next_])) return false;
        const std::string option = to_lower(words_[next_++]);
        if (option == "-o") {
            options_.offset = take_numbers(3, Vec3(0));
        } else if (option == "-s") {
            options_.scale = take_numbers(3, Vec3(1));
        } else if (option == "-bm") {
            options_.bump_multiplier = take_numbers(1, Vec3(1)).x;
        } else if (option == "-t" || option == "-mm") {
            const Vec3 neutral(0, option == "-mm" ? 1 : 0, 0);
            if (take_numbers(option == "-mm" ? 2 : 3, neutral) != neutral) options_.ignored.push_back(option);
        } else if (next_ + (options_.name.empty() ? 1 : 0) < words_.size()) {
            const std::string value = to_lower(words_[next_++]);
            if (option == "-clamp") options_.clamp = value == "on";
            if (option == "-imfchan") options_.channel = value[0];
            if (option == "-type") options_.type = value;
        }
        return true;
    }

    std::vector<std::string_view> words_;
    std::size_t next_ = 0;
    MapOptions options_;
};

}  // namespace

MapOptions read_map_options(std::string_view rest) {
    return MapOptionReader(rest).read();
}

}  // namespace kiln::obj
