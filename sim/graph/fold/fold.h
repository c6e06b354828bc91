#pragma once

#include "sim/graph/graph.h"
#include "sim/graph/names.h"

namespace qboard::graph {

/// Simplifies a graph until no rule applies. `names` holds those of its layers. A plan of version 1 has numbers
/// for layers into which masks were folded too.
Graph fold(Graph graph, UniqueNames& names, bool for_version1_plan);

}  // namespace qboard::graph
