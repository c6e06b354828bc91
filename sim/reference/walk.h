#pragma once

#include "sim/reference/indexing.h"
#include "sim/reference/interpreter.h"

namespace qboard::reference {

/// Visits the layers in order, holding each tensor only while something needs it. An Input's tensor is
/// `start(id, position among the Inputs)`, and any other is `run(id, tensors)`. The graph's outputs remain.
template <class Tensor, class Start, class Run>
std::vector<Tensor> walk(const graph::Graph& graph, Start&& start, Run&& run) {
    const auto expiring = expiring_tensors(graph);
    std::vector<Tensor> tensors(graph.layers.size());
    std::size_t next_input = 0;
    for (graph::LayerId id = 0; id < tensors.size(); ++id) {
        tensors[id] = graph.layers[id].as<graph::Input>() ? start(id, next_input++) : run(id, tensors);
        for (const graph::LayerId expired : expiring[id]) tensors[expired] = Tensor{};
    }
    return tensors;
}

/// A view of each input of a layer, from `view(tensor)`.
template <class Tensor, class View>
auto views_of_inputs(const graph::Layer& layer, const std::vector<Tensor>& tensors, View&& view) {
    std::vector<decltype(view(tensors[0]))> views;
    views.reserve(layer.inputs.size());
    for (const graph::LayerId input : layer.inputs) views.push_back(view(tensors[input]));
    return views;
}

}  // namespace qboard::reference
