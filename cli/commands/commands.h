#pragma once

#include "cli/console/command.h"

namespace kiln {

// One file for each.
Command build_command();
Command cache_command();
Command cook_command();
Command diff_command();
Command export_command();
Command image_command();
Command info_command();
Command init_command();
Command play_command();
Command schema_command();
Command verify_command();

// The whole program. `words` are its arguments.
ExitStatus run_kiln(std::vector<std::string> words);

}  // namespace kiln
