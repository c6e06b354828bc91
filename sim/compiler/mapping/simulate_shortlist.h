#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// Simulates the shortlisted mappings of short layers, where latencies outweigh the steady state that the mapper
/// predicts well, and keeps the fastest. `context` refers to `schedule`, whose layers are mapped.
void simulate_shortlists(const Context& context, Schedule& schedule, const Stopwatch& stopwatch);

}  // namespace qboard::compiler
