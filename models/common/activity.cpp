#include "models/common/activity.h"

#include <algorithm>

namespace qboard::cost {
namespace {

template <class Values>
void add(Values& totals, const Values& values) {
    std::ranges::transform(totals, values, totals.begin(), std::plus{});
}

void add(Traffic& total, const Traffic& traffic) {
    add(total.read, traffic.read);
    add(total.written, traffic.written);
}

}  // namespace

Activity& operator+=(Activity& total, const Activity& activity) {
    total.cycles += activity.cycles;
    total.compute_cycles += activity.compute_cycles;
    add(total.stalls, activity.stalls);
    total.macs += activity.macs;
    total.peak_macs_per_cycle = std::max(total.peak_macs_per_cycle, activity.peak_macs_per_cycle);
    add(total.dram, activity.dram);
    add(total.scratchpad, activity.scratchpad);
    add(total.accumulator, activity.accumulator);
    total.array_input_reads += activity.array_input_reads;
    total.array_weight_reads += activity.array_weight_reads;
    add(total.energy_pj, activity.energy_pj);
    total.saturated += activity.saturated;
    total.invalid += activity.invalid;
    add(total.flash, activity.flash);
    total.dram_bus_bytes += activity.dram_bus_bytes;
    return total;
}

}  // namespace qboard::cost
