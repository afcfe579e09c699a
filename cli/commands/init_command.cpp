#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/recipe/recipe.h"
#include "cli/recipe/starter_recipe.h"
#include "formats/base/files.h"
#include "formats/base/paths.h"
#include "formats/base/strings.h"

namespace kiln {
namespace {

// The name is claimed first, so that a file or link of that name is never replaced.
void write_new_file(const std::string& path, std::string_view text) {
    const int claim = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0 && errno == EEXIST) fail({path}, "exists", "there is a recipe already; it was left as it is");
    if (claim < 0) {
        const char* reason = std::strerror(errno);
        fail({path}, "cannot-write", "cannot write the file: {}", reason);
    }
    close(claim);
    try {
        write_file(path, bytes_of(text));
    } catch (const Error&) {
        unlink(path.c_str());
        throw;
    }
}

ExitStatus run_init(const Arguments& arguments, Console& console) {
    const std::string folder = normal_path(arguments.positionals.empty() ? "." : arguments.positionals[0]);
    std::error_code error;
    if (!std::filesystem::is_directory(folder, error)) fail({folder}, "cannot-read", "there is no such folder");
    const std::string path = join_path(folder, recipe_file_name);
    const StarterRecipe recipe = make_starter_recipe(folder);
    write_new_file(path, recipe.text);
    console.summary(fmt::format("{}: written for {} and {}; `kiln build` in its folder builds it", path,
                                counted(recipe.models, "model file"), counted(recipe.images, "image")));
    return ExitStatus::done;
}

}  // namespace

Command init_command() {
    return {
        .name = "init",
        .summary = "Look at a folder and write a commented kiln.toml that builds it",
        .usages = {"[FOLDER]"},
        .least_positionals = 0,
        .most_positionals = 1,
        .examples = {{"Start a recipe for a folder of art", "kiln init art/"}},
        .run = run_init,
    };
}

}  // namespace kiln
