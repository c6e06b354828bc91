#pragma once

#include "sim/graph/plan.h"

namespace qboard::quant {

/// Under ties to even, a multiplier that is rounded up would send exact ties outward. This gives every such format the
/// rounding that does not.
void keep_ties_exact(graph::Plan& plan);

}  // namespace qboard::quant
