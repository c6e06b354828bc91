#pragma once

#include "sim/explore/results.h"

namespace qboard::explore {

/// One of `count` parts of a sweep. Parts `0` and `count` are the same, so they may be counted from 0 or from 1.
struct Shard {
    std::int64_t index = 0;
    std::int64_t count = 1;
};

/// From `I/N`.
Shard parse_shard(const std::string& text);

struct SweepOptions {
    std::string file;
    std::string folder;
    /// 0 for one process on each core, or one in each Slurm task.
    int jobs = 0;
    Shard shard;
    bool uses_slurm = false;
};

/// All of `qboard sweep`. Runs the points that the folder's journal lacks, and writes the rows of all that it has.
SweepSummary run_sweep(const SweepOptions& options);

}  // namespace qboard::explore
