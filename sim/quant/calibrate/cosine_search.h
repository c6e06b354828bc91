#pragma once

#include "sim/quant/calibrate/fake_quantization.h"

namespace qboard::quant {

/// What the search for one Conv or Dense works on.
struct CosineProblem {
    const graph::Graph& graph;
    const graph::Layer& layer;
    /// From the layers that are already quantized. Not yet rounded, if its step is searched.
    const Batch& input;
    /// The float network's outputs, with bias and before the activation.
    const Batch& targets;
    bool searches_weights = true;
    bool searches_input = true;
    /// The most alternations. Without a limit the search goes on until it converges.
    std::optional<std::int64_t> rounds;
};

/// Alternates between the weights' steps and the input's, for the highest mean cosine between the layer's outputs
/// and the targets. Each step that is searched ends between a half and twice the one that it came with.
void search_steps(const CosineProblem& problem, graph::Encoding& weights, graph::Encoding& input);

}  // namespace qboard::quant
