#include "sim/quant/declare/signs.h"

#include <algorithm>
#include <cmath>

#include "sim/quant/layer_kinds.h"

namespace qboard::quant {
namespace {

using numeric::BinaryKind;
using numeric::UnaryKind;

bool is_never_negative(const numeric::UnaryFunction& function, bool input_is) {
    switch (function.kind) {
        case UnaryKind::sigmoid:
        case UnaryKind::hard_sigmoid:
        case UnaryKind::softplus:
        case UnaryKind::exp:
        case UnaryKind::abs:
            return true;
        case UnaryKind::log:
            return false;
        case UnaryKind::affine:
            return input_is && function.alpha >= 0 && function.beta >= 0;
        case UnaryKind::power:
            return (input_is && function.beta >= 0) || std::abs(std::fmod(function.alpha, 2.0F)) != 1;
        case UnaryKind::identity:
        case UnaryKind::leaky_relu:
        case UnaryKind::elu:
        case UnaryKind::gelu:
        case UnaryKind::gelu_tanh:
        case UnaryKind::silu:
        case UnaryKind::tanh:
        case UnaryKind::hard_swish:
        case UnaryKind::erf:
            return input_is;
    }
    return false;
}

bool is_never_negative(const graph::Layer& layer, const std::vector<bool>& known) {
    if (layer.activation.highest < 0) return false;
    if (layer.activation.lowest >= 0) return true;
    if (has_weight_matrix(layer) || is_stored(layer)) return false;
    if (const auto* row = layer.as<graph::RowFunction>()) return row->kind == numeric::RowKind::softmax;
    if (const auto* unary = layer.as<graph::Unary>()) return is_never_negative(unary->function, known[layer.inputs[0]]);
    if (const auto* binary = layer.as<graph::Binary>()) {
        if (is_comparison(binary->kind)) return true;
        if (binary->kind == BinaryKind::subtract) return false;
        if (binary->kind == BinaryKind::maximum) return known[layer.inputs[0]] || known[layer.inputs[1]];
        if (binary->kind == BinaryKind::multiply && layer.inputs[0] == layer.inputs[1]) return true;
    }
    return std::ranges::all_of(layer.inputs, [&](graph::LayerId input) { return known[input]; });
}

}  // namespace

void choose_signs(graph::Plan& plan, const std::function<bool(graph::LayerId)>& input_is_never_negative) {
    std::vector<bool> known(plan.layers.size());
    for (graph::LayerId id = 0; id < plan.layers.size(); ++id) {
        const graph::Layer& layer = plan.graph.layers[id];
        known[id] = layer.as<graph::Input>() ? input_is_never_negative(id) : is_never_negative(layer, known);
        if (plan.layers[id].may_be_unsigned) plan.layers[id].output.format.is_signed = !known[id];
    }
    pass_on_encodings(plan);
}

void pass_on_encodings(graph::Plan& plan) {
    for (graph::LayerId id = 0; id < plan.layers.size(); ++id) {
        graph::LayerPlan& layer = plan.layers[id];
        if (layer.output_source == graph::StepSource::inherited) layer.output = plan.input_encoding(id);
    }
}

graph::LayerId encoding_owner(const graph::Plan& plan, graph::LayerId id) {
    while (plan.layers[id].output_source == graph::StepSource::inherited) id = plan.graph.layers[id].inputs[0];
    return id;
}

}  // namespace qboard::quant
