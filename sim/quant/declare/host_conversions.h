#pragma once

#include "sim/graph/plan.h"

namespace qboard::quant {

/// Takes conversions at the edges of a declared plan off the board, so that its inputs and outputs hold codes. The host
/// makes the same bits. Without `moves_all`, only those move that the model itself declares as codes. A tensor that
/// some layer needs in floats, or in two formats, stays as it is.
void move_conversions_to_host(graph::Plan& plan, bool moves_all);

}  // namespace qboard::quant
