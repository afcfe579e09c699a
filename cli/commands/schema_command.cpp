#include "cli/commands/commands.h"
#include "cli/recipe/describe_recipes.h"

namespace kiln {
namespace {

ExitStatus run_schema(const Arguments& arguments, Console& console) {
    if (arguments.flag("markdown")) {
        console.print(recipe_reference());
    } else {
        console.print_json(recipe_schema());
    }
    return ExitStatus::done;
}

}  // namespace

Command schema_command() {
    return {
        .name = "schema",
        .summary = "Print the JSON Schema of kiln.toml, for editors",
        .usages = {"[--markdown]"},
        .least_positionals = 0,
        .most_positionals = 0,
        .options = {{"markdown", "", "Print tables of every key instead"}},
        .examples = {{"Let an editor complete and check recipes", "kiln schema > kiln.schema.json"}},
        .run = run_schema,
    };
}

}  // namespace kiln
