#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// In a short layer, latencies outweigh the steady state that the mapper predicts well. So if a network is small enough
/// to run many times, this runs it with each of such a layer's closest mappings, and keeps the fastest.
/// `context` refers to `schedule`, which is mapped, and `measure` gives the cycles of a pass as the mappings now stand.
void simulate_shortlists(const Context& context, Schedule& schedule, const std::function<double()>& measure);

}  // namespace qboard::compiler
