#pragma once

#include "models/cost/activity.h"
#include "models/cost/config.h"
#include "models/cost/dram_timing.h"
#include "models/cost/energy.h"

namespace qboard::cost {

/// What a command needs. It takes `latency` and then `cycles` if nothing else runs, and longer if it must share.
struct Cost {
    double cycles = 0;
    double latency = 0;
    /// Cycles for which it would keep each shared resource fully busy. None is above `cycles`.
    double dram_cycles = 0;
    double bus_cycles = 0;
    double scratchpad_cycles = 0;
    /// Without leakage.
    double energy_pj = 0;
};

/// Prices commands, for the units and for the mapper alike. It never sees data.
class CostModel {
public:
    explicit CostModel(const BoardConfig& config);

    const BoardConfig& config() const { return config_; }

    /// Adds the command's events and energy to `activity`, if there is one.
    Cost price(const isa::Operation& operation, Activity* activity = nullptr) const;

    /// Cycles that the command processor spends on it before the next.
    double issue_cycles(const isa::Operation& operation) const;

    double peak_macs_per_cycle(const numeric::Format& input, const numeric::Format& weights) const;
    /// Infinite for ideal memory.
    double peak_dram_bytes_per_cycle() const;
    double leakage_pj_per_cycle() const;
    ByComponent area_mm2() const;

private:
    class Pricing;

    BoardConfig config_;
    DramTiming dram_;
    EventEnergy energy_;
    double bus_bytes_;
    std::uint64_t banks_;
    double vector_lanes_;
    double accumulator_bits_;
};

}  // namespace qboard::cost
