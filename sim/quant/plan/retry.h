#pragma once

#include "sim/graph/plan.h"
#include "sim/quant/settings.h"

// The retry on overflow: a tensor that saturates is converted again, whole, with a step at which it does not.
namespace qboard::quant {

/// If so, cycles depend on the data.
inline bool retries_on_overflow(const Settings& settings) {
    return settings.activations.on_overflow == Overflow::retry;
}

/// The Converts from floats that may be redone for a batch, in order.
std::vector<graph::LayerId> retryable_converts(const graph::Plan& plan);

/// Gives an encoding the no-overflow fraction length of these finite extremes, unless its own step is wider.
void widen_to_hold(graph::Encoding& encoding, double lowest, double highest);

/// A calibrated plan in which that Convert has the no-overflow fraction length of these finite extremes, and the
/// layers that read it have multipliers, biases and tables to match. Whatever decides cycles stays as it was.
graph::Plan with_no_overflow_step(const graph::Plan& plan, graph::LayerId convert, double lowest, double highest);

}  // namespace qboard::quant
