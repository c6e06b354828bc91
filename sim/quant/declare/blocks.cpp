#include "sim/quant/declare/blocks.h"

#include "sim/reference/indexing.h"

namespace qboard::quant {
namespace {

using graph::Layer;
using graph::LayerId;

/// It works along whatever axis its neighbours use.
bool follows_neighbours(const Layer& layer) {
    return layer.as<graph::Unary>() || layer.as<graph::Binary>() || layer.as<graph::Input>();
}

BlockAxes::Axis own_axis(const graph::Graph& graph, const Layer& layer) {
    if (const auto* conv = layer.as<graph::Conv>()) {
        const std::int64_t axis = reference::channel_axis(layer);
        const bool is_depthwise = conv->groups == conv->filters && conv->groups == graph.input_shape(layer)[axis];
        if (conv->groups == 1 || is_depthwise) return axis;
    }
    if (layer.as<graph::Dense>()) return reference::channel_axis(layer);
    if (layer.as<graph::Pool>() && layer.shape.size() >= 3) return std::ssize(layer.shape) - 3;
    if (const auto* row = layer.as<graph::RowFunction>(); row && row->axis_count == 1) return row->axis;
    return std::nullopt;
}

}  // namespace

BlockAxes::BlockAxes(const graph::Graph& graph)
    : graph_(graph), axes_(graph.layers.size()), is_writable_(graph.layers.size(), true) {
    const std::vector<Layer>& layers = graph.layers;
    for (LayerId id = 0; id < layers.size(); ++id) {
        axes_[id] = own_axis(graph, layers[id]);
        if (!follows_neighbours(layers[id])) continue;
        for (const LayerId input : layers[id].inputs) {
            if (!axes_[id] && layers[input].shape == layers[id].shape) axes_[id] = axes_[input];
        }
    }
    for (LayerId id = layers.size(); id-- > 0;) {
        for (const LayerId input : layers[id].inputs) {
            const Axis axis = for_reading(id, input);
            if (!axes_[input] && follows_neighbours(layers[input])) axes_[input] = axis;
            if (!axis || axis != axes_[input]) is_writable_[input] = false;
        }
    }
}

BlockAxes::Axis BlockAxes::for_reading(LayerId reader, LayerId source) const {
    const Layer& layer = graph_.layers[reader];
    const auto* unary = layer.as<graph::Unary>();
    if (unary && unary->function.kind != numeric::UnaryKind::identity) return std::nullopt;
    if (layer.as<graph::Binary>() && graph_.layers[source].shape != layer.shape) return std::nullopt;
    return layer.as<graph::RowFunction>() ? std::nullopt : axes_[reader];
}

numeric::Format without_blocks(const numeric::Format& format) {
    return numeric::integer_format(format.bits < 8 ? 8 : 16);
}

}  // namespace qboard::quant
