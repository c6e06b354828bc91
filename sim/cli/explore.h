#pragma once

#include "sim/explore/regress.h"
#include "sim/explore/sweep.h"

// The commands that work on many runs. Each returns the exit status.
namespace qboard::cli {

int sweep_command(const explore::SweepOptions& options);
int regress_command(const explore::RegressOptions& options);
int diff_command(const std::string& first, const std::string& second);

}  // namespace qboard::cli
