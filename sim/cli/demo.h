#pragma once

#include <span>

#include "sim/cli/commands.h"

namespace qboard::cli {

/// Runs the demo network on its own images. `words` are the options as typed, for the `run` command that it shows.
int demo_command(runtime::RunOptions options, const Destination& destination, std::span<const std::string> words);

}  // namespace qboard::cli
