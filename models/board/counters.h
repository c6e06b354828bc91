#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "models/common/activity.h"

namespace qboard::board::registers {

/// A `cost::Activity` as the registers show it. Its first stalls and components have fixed places, and the rest follow.
struct Counters {
    static constexpr std::size_t first_stalls = 7;
    static constexpr std::size_t first_components = 9;

    std::uint64_t cycles = 0;
    std::uint64_t compute_cycles = 0;
    std::array<std::uint64_t, first_stalls> stalls{};
    std::uint64_t macs = 0;
    double peak_macs_per_cycle = 0;
    cost::Traffic dram;
    cost::Traffic scratchpad;
    cost::Traffic accumulator;
    std::uint64_t array_input_reads = 0;
    std::uint64_t array_weight_reads = 0;
    std::array<double, first_components> energy_pj{};
    std::uint64_t saturated = 0;
    std::uint64_t invalid = 0;
    cost::Traffic flash;
    std::uint64_t dram_bus_bytes = 0;
    /// With room for later ones, which read as 0.
    std::array<std::uint64_t, 8> more_stalls{};
    std::array<double, 8> more_energy_pj{};
};

Counters counters_of(const cost::Activity& activity);
cost::Activity activity_of(const Counters& counters);

}  // namespace qboard::board::registers
