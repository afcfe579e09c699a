#include "cli/console/usage_error.h"
#include "cli/settings/setting.h"

namespace kiln {
namespace {

ClipError parse_clip_error(std::string_view text) {
    const bool is_percentage = text.ends_with('%');
    try {
        return {parse_setting_number(text.substr(0, text.size() - (is_percentage ? 1 : 0)), 0, 1e9), is_percentage};
    } catch (const UsageError&) {
        throw UsageError("takes a distance in model units or a share of the model's size, such as 0.002 or 0.01%");
    }
}

std::string print_clip_error(const ClipError& error) {
    return fmt::format("{}{}", error.amount, error.is_percentage ? "%" : "");
}

}  // namespace

void declare_animation_settings(SettingList& list) {
    list.add("Animation", Affects::models,
             {
                 custom_setting("anim-error", "D|P%",
                                "The most that storing a clip may move a vertex, in model units or as a percentage of "
                                "the model's longest side",
                                field(&CookSettings::model, &ModelOptions::clips, &ClipOptions::error),
                                parse_clip_error, print_clip_error),
             });
}

}  // namespace kiln
