#pragma once

#include <functional>

#include "sim/explore/sweep_file.h"

namespace qboard::explore {

/// Refuses a folder in which other files are in the way of the script and the logs.
void check_slurm_folder(const std::filesystem::path& folder);

/// Submits the sweep's shards as a job array with `jobs` cores for each, and waits for it, calling `tick` now and then.
/// The script and the logs go to `folder`/slurm. An interruption cancels the array.
void run_slurm_array(const Sweep& sweep, const std::filesystem::path& folder, int jobs,
                     const std::function<void()>& tick);

}  // namespace qboard::explore
