#include <string>
#include <vector>

#include "cli/commands/commands.h"

int main(int argc, char** argv) {
    return static_cast<int>(kiln::run_kiln({argv + 1, argv + argc}));
}
