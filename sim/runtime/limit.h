#pragma once

#include "sim/report/report.h"
#include "sim/runtime/evaluation.h"

namespace qboard::runtime {

/// The fewest cycles that the arrays need for a layer, and 0 for one without MACs. That is the whole layer as one
/// command, in the best dataflow that the board allows, shared evenly between the arrays. Tiles only add folds.
double least_array_cycles(const graph::Plan& plan, const cost::BoardConfig& board, std::int64_t batch,
                          graph::LayerId id);

/// What no schedule can beat. `timing` serves only to leave out data that never crossed, such as the unused rows of an
/// embedding, or weights that stay on chip.
report::Limit find_limit(const graph::Plan& plan, const compiler::Schedule& schedule, const Timing& timing);

}  // namespace qboard::runtime
