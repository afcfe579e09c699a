#include "cli/batch/jobs.h"
#include "cli/commands/commands.h"
#include "cli/console/usage_error.h"
#include "formats/base/files.h"
#include "formats/base/paths.h"
#include "formats/image/write_image.h"
#include "importers/image/read_image.h"

namespace kiln {
namespace {

ExitStatus run_image(const Arguments& arguments, Console& console) {
    const std::string& input = arguments.positionals[0];
    const std::string output = arguments.required("output");
    const std::string extension = file_extension(output);
    const auto write = extension == ".png"   ? write_png
                       : extension == ".tga" ? write_tga
                       : extension == ".tif" ? write_tiff
                                             : nullptr;
    if (!write) throw UsageError("the output must end in .png, .tga or .tif");
    JobOutcome outcome;
    run_guarded(outcome, input, false, [&] {
        write_file(output, write(read_image(read_file(input).bytes(), input, outcome.diagnostics).image));
    });
    console.report(outcome.diagnostics);
    return outcome.failed ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace

Command image_command() {
    return {
        .name = "image",
        .summary = "Convert an image",
        .usages = {"IN -o OUT"},
        .most_positionals = 1,
        .options = {{"output", "FILE", "The image to write; its extension picks the format", 'o'}},
        .examples = {{"Convert an SGI image", "kiln image wall.rgb -o wall.png"}},
        .run = run_image,
    };
}

}  // namespace kiln
