#include "sim/compiler/layout/layout.h"

#include <algorithm>

namespace qboard::compiler {
namespace {

using graph::Layer;
using graph::LayerId;
using graph::Shape;

/// An axis, counted from the last, which makes it the same axis under broadcasting.
using FromLast = std::optional<std::size_t>;
constexpr std::size_t last_axis = 0;
constexpr std::size_t channel_axis = 2;

/// The axis that the layer's unit wants innermost in what it reads and writes, if it cares.
FromLast natural_axis(const Layer& layer) {
    if (layer.is<graph::Conv, graph::Pool>()) return channel_axis;
    if (layer.is<graph::Dense, graph::MatMul, graph::Embedding>()) return last_axis;
    return std::nullopt;
}

/// The axis of `to` that spans the same elements as an axis of `from`, when one is the other reshaped.
FromLast matching_axis(const Shape& from, std::size_t from_last, const Shape& to) {
    if (from_last >= from.size()) return std::nullopt;
    const std::int64_t size = from[from.size() - 1 - from_last];
    const std::int64_t inner = graph::elements_of(Shape(from.end() - from_last, from.end()));
    std::int64_t to_inner = 1;
    for (std::size_t axis = 0; axis < to.size(); ++axis) {
        const std::int64_t to_size = to[to.size() - 1 - axis];
        if (to_inner == inner && to_size == size) return axis;
        to_inner *= to_size;
    }
    return std::nullopt;
}

/// For each tensor, the axis that its first reader with a preference wants innermost.
std::vector<FromLast> wanted_axes(const graph::Graph& graph) {
    std::vector<FromLast> wanted(graph.layers.size());
    for (LayerId id = graph.layers.size(); id-- > 0;) {
        const Layer& layer = graph.layers[id];
        for (const LayerId input : layer.inputs) {
            const Shape& shape = graph.layers[input].shape;
            FromLast axis = natural_axis(layer);
            if (!axis && !layer.is<graph::Transpose>()) axis = wanted[id];
            if (axis && layer.is<graph::Reshape>()) axis = matching_axis(layer.shape, *axis, shape);
            if (axis && *axis < shape.size()) wanted[input] = axis;
        }
    }
    return wanted;
}

std::size_t innermost_of(const View& view) {
    for (std::size_t axis = 1; axis < view.axes.size(); ++axis) {
        if (view.axes[axis].stride == 1 && view.axes[axis].count > 1) return view.axes.size() - 1 - axis;
    }
    return last_axis;
}

/// The same bytes under another shape, if strides can say that.
std::optional<View> reshaped(const View& view, const Shape& shape) {
    if (view.format.is_block_scaled()) return std::nullopt;
    View runs = view;
    merge_axes({&runs, 1}, 1, runs.axes.size());
    View result = view;
    result.axes.resize(1 + shape.size());
    std::size_t run = runs.axes.size() - 1;
    std::int64_t used = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (used == runs.axes[run].count && run > 1) {
            --run;
            used = 1;
        }
        result.axes[axis + 1] = Axis::whole(shape[axis], runs.axes[run].stride * used);
        used *= shape[axis];
        if (runs.axes[run].count % used != 0) return std::nullopt;
    }
    return result;
}

}  // namespace

std::vector<LayerSchedule> lay_out(const graph::Plan& plan, std::int64_t batch) {
    const std::vector<FromLast> wanted = wanted_axes(plan.graph);
    std::vector<LayerSchedule> layers(plan.layers.size());
    for (LayerId id = 0; id < layers.size(); ++id) {
        const Layer& layer = plan.graph.layers[id];
        const LayerSchedule* input = layer.inputs.empty() ? nullptr : &layers[layer.inputs[0]];
        FromLast innermost = natural_axis(layer);
        if (layer.is<graph::Reshape>()) {
            if (const auto alias = reshaped(input->home, layer.shape)) {
                layers[id] = {.home = *alias, .owner = input->owner};
                continue;
            }
            innermost = last_axis;
        }
        if (!innermost) innermost = wanted[id];
        if (!innermost)
            innermost = input == nullptr || layer.is<graph::Transpose>() ? last_axis : innermost_of(input->home);

        const bool is_constant = layer.is<graph::Constant>();
        Shape shape = layer.shape;
        shape.insert(shape.begin(), is_constant ? 1 : batch);
        const std::size_t axis = shape.size() - 1 - (*innermost < layer.shape.size() ? *innermost : last_axis);
        const graph::LayerPlan& numbers = plan.layers[id];
        layers[id] = {.home = dense_view(shape, numbers.output.format, axis, numbers.block_axis + 1), .owner = id};
        if (is_constant) layers[id].home.axes[0] = Axis{};
    }
    return layers;
}

}  // namespace qboard::compiler
