#pragma once

#include "sim/io/output.h"
#include "sim/runtime/evaluation.h"

namespace qboard::runtime {

/// Writes a `.npy` file for each of the network's outputs, with its samples laid out as the inputs' are.
OutputListener output_writer(const graph::Graph& network, const Dataset& inputs, io::OutputFolder& folder);

}  // namespace qboard::runtime
