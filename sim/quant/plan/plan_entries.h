#pragma once

#include "sim/graph/plan.h"
#include "sim/io/node.h"

namespace qboard::quant {

/// What a plan file holds of one calibrated layer.
io::Node write_entry(const graph::Plan& plan, graph::LayerId id);

/// Fills in a declared layer, after those that it reads. Refuses numbers that the layer cannot have.
void read_entry(const io::Node& entry, graph::Plan& plan, graph::LayerId id);

}  // namespace qboard::quant
