#pragma once

#include "sim/graph/graph.h"
#include "sim/graph/names.h"

namespace qboard::graph {

/// Simplifies a graph until no rule applies. `names` holds those of its layers.
Graph fold(Graph graph, UniqueNames& names);

}  // namespace qboard::graph
