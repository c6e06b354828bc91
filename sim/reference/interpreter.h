#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/graph/plan.h"

namespace qboard::reference {

/// One tensor of one sample, in C order.
using Floats = std::vector<float>;

/// Runs one sample in binary32. Takes a tensor for each Input, and returns one for each of `Graph::outputs`.
std::vector<Floats> run_float(const graph::Graph& graph, const std::vector<Floats>& inputs);

/// Hears the bytes of each layer's floats or levels, but not those of the Inputs.
using LayerObserver = std::function<void(graph::LayerId, std::span<const std::byte>)>;

/// Runs one sample as a calibrated plan says, layer by layer and without tiles. A board must give the same bits.
std::vector<Floats> run_plan(const graph::Plan& plan, const std::vector<Floats>& inputs,
                             const LayerObserver& observer = {});

}  // namespace qboard::reference
