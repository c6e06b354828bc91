#pragma once

#include "sim/graph/graph.h"

namespace qboard::quant {

inline bool has_weight_matrix(const graph::Layer& layer) { return layer.as<graph::Conv>() || layer.as<graph::Dense>(); }

inline bool is_matrix_layer(const graph::Layer& layer) { return has_weight_matrix(layer) || layer.as<graph::MatMul>(); }

/// Its output is `Layer::weights`, or rows of it.
inline bool is_stored(const graph::Layer& layer) { return layer.as<graph::Constant>() || layer.as<graph::Embedding>(); }

/// Each output is one of its only input's elements, or 0, so rounding before or after it comes to the same.
inline bool selects_elements(const graph::Layer& layer) {
    if (const auto* take = layer.as<graph::Take>()) return take->fractions.empty();
    if (const auto* pool = layer.as<graph::Pool>()) return pool->takes_maximum;
    if (const auto* reduce = layer.as<graph::Reduce>()) return reduce->takes_maximum;
    return layer.as<graph::Reshape>() || layer.as<graph::Transpose>() || layer.as<graph::Slice>();
}

inline bool is_mover(const graph::Layer& layer) { return selects_elements(layer) || layer.as<graph::Concat>(); }

inline bool converts_input(const graph::Graph& graph, graph::LayerId id) {
    const graph::Layer& layer = graph.layers[id];
    return layer.as<graph::Convert>() && graph.layers[layer.inputs[0]].as<graph::Input>();
}

inline bool is_norm(const graph::Layer& layer) {
    const auto* row = layer.as<graph::RowFunction>();
    return row != nullptr && numeric::is_norm(row->kind);
}

inline bool is_softmax(const graph::Layer& layer) { return layer.as<graph::RowFunction>() && !is_norm(layer); }

}  // namespace qboard::quant
