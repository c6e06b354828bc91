#pragma once

#include "sim/quant/declare/reach.h"

// A mask hides some values from a softmax, a maximum or the reader of an output, by putting far lower numbers in their
// place. Those numbers would set the step of any codes that held them.
namespace qboard::quant {

struct Masks {
    /// From the layer that applies a mask to the one that chooses.
    Marks appliers;
    /// What computes a mask.
    Marks makers;
};

/// By structure: a mask is an operand from beside the network's main path that is added, joined or selected on the way
/// to a choice, and that differs along the axes of that choice. The size of its numbers does not count.
Masks find_masks(const graph::Graph& graph);

/// The masks of plan version 1, which were numbers of 10,000 or more. `in_floats` are the layers that other rules keep.
Masks find_version_1_masks(const graph::Graph& graph, const Marks& in_floats);

}  // namespace qboard::quant
