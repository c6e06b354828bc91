#include "sim/compiler/layout/movement.h"

#include <algorithm>

namespace qboard::compiler {
namespace {

/// Every tile is checked against every part, and may take a transfer for each. Past this, one copy costs less.
constexpr std::size_t most_parts = 8;

/// A nearest resize by a whole factor, or evenly spaced positions.
std::optional<Parts> take_parts(Parts parts, const graph::Take& take) {
    const std::vector<std::int64_t>& indices = take.indices;
    const std::size_t axis = take.axis + 1;
    const std::int64_t count = std::ssize(indices);
    const auto follows = [&](std::int64_t times, std::int64_t first, std::int64_t step) {
        for (std::int64_t position = 0; position < count; ++position) {
            if (indices[position] != (first + position * step) / times) return false;
        }
        return true;
    };
    if (!take.fractions.empty()) return std::nullopt;
    const std::int64_t step = count > 1 ? indices[1] - indices[0] : 1;
    if (step > 0 && follows(1, indices[0], step)) return slice_parts(std::move(parts), axis, indices[0], count, step);

    // The first position may have lost some of its repeats, so the second one's count too.
    const std::int64_t of_first = std::ranges::count(indices, indices[0]);
    const std::int64_t times = std::max<std::int64_t>(of_first, std::ranges::count(indices, indices[0] + 1));
    const std::int64_t first = (indices[0] + 1) * times - of_first;
    if (!follows(times, first, 1)) return std::nullopt;
    std::optional<Parts> repeated = repeat_parts(std::move(parts), axis, times);
    if (!repeated) return std::nullopt;
    return slice_parts(std::move(*repeated), axis, first, count);
}

}  // namespace

std::optional<Parts> parts_of_movement(const graph::Plan& plan, const std::vector<LayerSchedule>& layers,
                                       graph::LayerId id) {
    const graph::Layer& layer = plan.graph.layers[id];
    const auto input = [&](std::size_t index = 0) { return parts_of(layers[layer.inputs[index]].home); };
    if (layer.is<graph::Reshape>()) return reshape_parts(input(), plan.graph.input_shape(layer), layer.shape);
    if (const auto* take = layer.as<graph::Take>()) return take_parts(input(), *take);
    if (const auto* transpose = layer.as<graph::Transpose>()) {
        std::vector<std::size_t> order{0};
        for (const std::int64_t axis : transpose->order) order.push_back(axis + 1);
        return transpose_parts(input(), order);
    }
    if (const auto* slice = layer.as<graph::Slice>()) {
        Parts parts = input();
        for (std::size_t axis = 0; axis < layer.shape.size(); ++axis) {
            parts = slice_parts(std::move(parts), axis + 1, slice->starts[axis], layer.shape[axis], slice->steps[axis]);
        }
        return parts;
    }
    const auto* concat = layer.as<graph::Concat>();
    if (concat == nullptr || std::ranges::count(plan.layers[id].rescales, true) > 0) return std::nullopt;
    Parts parts;
    std::int64_t start = 0;
    for (std::size_t index = 0; index < layer.inputs.size(); ++index) {
        const Parts moved = slice_parts(input(index), concat->axis + 1, -start, layer.shape[concat->axis]);
        parts.insert(parts.end(), moved.begin(), moved.end());
        if (parts.size() > most_parts) return std::nullopt;
        start += plan.graph.input_shape(layer, index)[concat->axis];
    }
    return parts;
}

}  // namespace qboard::compiler
