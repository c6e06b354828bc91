#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "sim/io/node.h"

namespace qboard::report {

struct LayerRow;

/// What a board allows at best: the arrays' time, and the bytes that must cross each memory's pins once.
struct Limit {
    double array_cycles = 0;
    std::uint64_t dram_bytes = 0;
    std::uint64_t flash_bytes = 0;
    /// Sustained.
    double dram_bytes_per_cycle = HUGE_VAL;
    double flash_bytes_per_cycle = HUGE_VAL;

    /// The two memories work at the same time.
    double memory_cycles() const;
    std::uint64_t cycles() const;
};

/// The report's `limit`: its parts, and the largest cause of the cycles that these layers take beyond it.
io::Node describe_limit(const Limit& limit, const std::vector<LayerRow>& layers);

}  // namespace qboard::report
