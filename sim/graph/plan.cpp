#include "sim/graph/plan.h"

#include <algorithm>

namespace qboard::graph {

using numeric::BinaryKind;

namespace {

/// The encoding under which each code stands for itself.
Encoding as_plain_integers(numeric::Format format) {
    format.zero_point = 0;
    return {format};
}

}  // namespace

Encoding host_input_encoding(const Plan& plan, LayerId id) {
    const LayerPlan& numbers = plan.layers[id];
    return numbers.data_are_codes ? as_plain_integers(numbers.output.format) : numbers.output;
}

Encoding host_output_encoding(const Plan& plan, std::size_t position) {
    const Encoding& encoding = plan.layers[plan.graph.outputs[position].layer].output;
    return std::ranges::count(plan.outputs_as_codes, position) > 0 ? as_plain_integers(encoding.format) : encoding;
}

std::uint64_t layer_weight_bytes(const Plan& plan, LayerId id) {
    const Layer& layer = plan.graph.layers[id];
    if (!layer.is<Conv, Dense, Embedding>()) return 0;
    const numeric::Format& format = (layer.is<Embedding>() ? plan.layers[id].output : plan.layers[id].weights).format;
    const std::uint64_t elements = elements_of(layer.weights.shape());
    const std::uint64_t channels = layer.weights.shape()[1];
    const std::uint64_t blocks = elements / channels * ((channels + numeric::block_size - 1) / numeric::block_size);
    return (elements * format.bits + 7) / 8 + (format.is_block_scaled() ? blocks : 0);
}

numeric::Multiplier rescale_multiplier(const Plan& plan, LayerId id, std::size_t input) {
    return numeric::multiplier_for(plan.input_encoding(id, input).step() / plan.layers[id].output.step());
}

numeric::Multiplier average_multiplier(const Plan& plan, LayerId id, std::int64_t count) {
    const double divisor = plan.layers[id].output.step() * static_cast<double>(count);
    return numeric::multiplier_for(plan.input_encoding(id).step() / divisor);
}

numeric::ScaledBinary binary_function(const Plan& plan, LayerId id) {
    const BinaryKind kind = plan.graph.layers[id].as<Binary>()->kind;
    const Encoding& output = plan.layers[id].output;
    if (output.format.is_float()) return {.function = {kind}};
    return numeric::scale_binary(kind, plan.input_encoding(id, 0).step(), plan.input_encoding(id, 1).step(),
                                 output.step(), output.format.rounding);
}

numeric::ScaledBinary blend_function(const Plan& plan, LayerId id, double fraction) {
    const Encoding& output = plan.layers[id].output;
    if (output.format.is_float()) return {.function = {BinaryKind::add, 1 - fraction, fraction}};
    const double step = plan.input_encoding(id).step();
    return numeric::scale_binary(BinaryKind::add, step * (1 - fraction), step * fraction, output.step(),
                                 output.format.rounding);
}

}  // namespace qboard::graph
