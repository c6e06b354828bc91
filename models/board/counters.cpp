#include "models/board/counters.h"

namespace qboard::board::registers {
namespace {

static_assert(cost::stall_names.size() <= Counters::first_stalls + Counters().more_stalls.size());
static_assert(cost::component_names.size() <= Counters::first_components + Counters().more_energy_pj.size());

/// Calls `visit` with each figure of an activity, and its place among the counters.
template <class Activity, class Shown, class Visit>
void for_each_pair(Activity& activity, Shown& counters, Visit visit) {
    const auto visit_split = [&](auto& all, auto& first, auto& more) {
        for (std::size_t i = 0; i < all.size(); ++i)
            visit(all[i], i < first.size() ? first[i] : more[i - first.size()]);
    };
    visit(activity.cycles, counters.cycles);
    visit(activity.compute_cycles, counters.compute_cycles);
    visit_split(activity.stalls, counters.stalls, counters.more_stalls);
    visit(activity.macs, counters.macs);
    visit(activity.peak_macs_per_cycle, counters.peak_macs_per_cycle);
    visit(activity.dram, counters.dram);
    visit(activity.scratchpad, counters.scratchpad);
    visit(activity.accumulator, counters.accumulator);
    visit(activity.array_input_reads, counters.array_input_reads);
    visit(activity.array_weight_reads, counters.array_weight_reads);
    visit_split(activity.energy_pj, counters.energy_pj, counters.more_energy_pj);
    visit(activity.saturated, counters.saturated);
    visit(activity.invalid, counters.invalid);
    visit(activity.flash, counters.flash);
    visit(activity.dram_bus_bytes, counters.dram_bus_bytes);
}

}  // namespace

Counters counters_of(const cost::Activity& activity) {
    Counters counters;
    for_each_pair(activity, counters, [](const auto& figure, auto& shown) { shown = figure; });
    return counters;
}

cost::Activity activity_of(const Counters& counters) {
    cost::Activity activity;
    for_each_pair(activity, counters, [](auto& figure, const auto& shown) { figure = shown; });
    return activity;
}

}  // namespace qboard::board::registers
