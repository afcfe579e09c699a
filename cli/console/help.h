#pragma once

#include <span>

#include "cli/console/command.h"

namespace kiln {

std::string_view version();
std::string program_help(std::span<const Command> commands);
std::string command_help(const Command& command);

}  // namespace kiln
