#include "cli/commands/commands.h"
#include "formats/base/strings.h"
#include "formats/pack/io/verify.h"

namespace kiln {
namespace {

ExitStatus run_verify(const Arguments& arguments, Console& console) {
    bool sound = true;
    for (const std::string& path : arguments.positionals) {
        Diagnostics faults;
        try {
            const pack::PackFile file(path);
            pack::verify(file, faults);
            if (!faults.has(Severity::error) && !arguments.flag("json")) {
                console.summary(fmt::format("{}: ok, {}", path, counted(file.reader().assets().size(), "asset")));
            }
        } catch (const Error& error) {
            faults.add(error.diagnostic());
        }
        console.report(faults);
        sound &= !faults.has(Severity::error);
    }
    if (arguments.flag("json"))
        console.print_json(Json::object({{"ok", sound}, {"diagnostics", console.reported_json()}}));
    return sound ? ExitStatus::done : ExitStatus::failed;
}

}  // namespace

Command verify_command() {
    return {
        .name = "verify",
        .summary = "Check every byte of a pack against its hashes, and that each asset makes sense",
        .usages = {"PACK..."},
        .options = {{"json", "", "Print the result as JSON"}},
        .examples = {{"Check a pack before shipping it", "kiln verify barn.kpak"}},
        .run = run_verify,
    };
}

}  // namespace kiln
