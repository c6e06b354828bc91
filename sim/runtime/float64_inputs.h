#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "sim/graph/graph.h"
#include "sim/quant/samples.h"

namespace qboard::runtime {

/// Refuses data whose rounding to float32 decides an output, as it does a difference of timestamps. On samples from all
/// along the file, it moves each rounded value of one input by a unit in the last place, and runs the float network
/// again.
void require_enough_digits(const graph::Graph& graph, const quant::Samples& samples, std::size_t input,
                           const io::Place& place,
                           const std::function<void(std::int64_t, std::span<double>)>& read_exact);

}  // namespace qboard::runtime
