#pragma once

#include <vector>

#include "sim/graph/plan.h"

namespace qboard::quant {

/// Sets `weights_of` for each product, constant or table that has an earlier one's tensor, in the same format. Shared
/// codes must suit all their inputs, so they are rounded without error feedback.
void declare_shared_weights(graph::Plan& plan);

/// For each layer, whether another has its weights.
std::vector<bool> find_weight_sharers(const graph::Plan& plan);

}  // namespace qboard::quant
