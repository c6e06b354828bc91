#pragma once

#include "sim/graph/graph.h"
#include "sim/quant/settings.h"
#include "sim/runtime/options.h"

namespace qboard::runtime {

/// The layers that a plan of version 1 has numbers for, given the network as it is read today. That version spelled
/// selection, comparison and sums out as other arithmetic. Where the spelling changes the model's values on finite
/// data, the plan is refused.
graph::Graph network_of_version1_plan(const graph::Graph& network, const quant::Settings& settings,
                                      const RunOptions& options);

}  // namespace qboard::runtime
