#pragma once

#include <cmath>

#include "sim/graph/graph.h"

namespace qboard::reference {

/// They hold for any input.
struct Bounds {
    double lowest = -HUGE_VAL;
    double highest = HUGE_VAL;
};

/// Interval arithmetic, so that a sigmoid is known however it is written, sliced or averaged.
Bounds bounds_of(const graph::Graph& graph, graph::LayerId last);

}  // namespace qboard::reference
