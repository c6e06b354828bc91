#include "sim/reference/bounds.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace qboard::reference {
namespace {

using numeric::BinaryKind;
using numeric::UnaryKind;

Bounds hull(const std::vector<double>& values) {
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return {};
    return {std::ranges::min(values), std::ranges::max(values)};
}

/// A monotonic function takes its extremes at the ends.
Bounds bounds_of(const numeric::UnaryFunction& function, Bounds x) {
    constexpr std::array monotonic{UnaryKind::identity, UnaryKind::affine,       UnaryKind::sigmoid,
                                   UnaryKind::tanh,     UnaryKind::hard_sigmoid, UnaryKind::softplus,
                                   UnaryKind::erf,      UnaryKind::exp,          UnaryKind::log};
    const bool is_monotonic = std::ranges::count(monotonic, function.kind) > 0 ||
                              (function.kind == UnaryKind::power && x.lowest + function.beta >= 0);
    return is_monotonic ? hull({numeric::apply(function, x.lowest), numeric::apply(function, x.highest)}) : Bounds{};
}

Bounds bounds_of(BinaryKind kind, Bounds left, Bounds right) {
    constexpr std::array monotonic{BinaryKind::add, BinaryKind::subtract, BinaryKind::multiply, BinaryKind::maximum,
                                   BinaryKind::minimum};
    if (std::ranges::count(monotonic, kind) == 0 && !(kind == BinaryKind::divide && right.lowest > 0)) return {};
    std::vector<double> corners;
    for (const double a : {left.lowest, left.highest}) {
        for (const double b : {right.lowest, right.highest})
            corners.push_back(numeric::apply({kind}, static_cast<float>(a), static_cast<float>(b)));
    }
    return hull(corners);
}

Bounds bounds_before_activation(const graph::Layer& layer, const std::vector<Bounds>& known) {
    if (layer.is<graph::Constant>() && layer.weights.has_values()) {
        const auto [lowest, highest] = std::ranges::minmax(layer.weights.values());
        return {lowest, highest};
    }
    if (const auto* row = layer.as<graph::RowFunction>(); row != nullptr && !numeric::is_norm(row->kind))
        return row->kind == numeric::RowKind::softmax ? Bounds{0, 1} : Bounds{-HUGE_VAL, 0};
    if (const auto* unary = layer.as<graph::Unary>()) return bounds_of(unary->function, known[layer.inputs[0]]);
    if (const auto* binary = layer.as<graph::Binary>())
        return bounds_of(binary->kind, known[layer.inputs[0]], known[layer.inputs[1]]);
    if (layer.is<graph::Where>()) {
        const auto [chosen, other] = std::pair(known[layer.inputs[1]], known[layer.inputs[2]]);
        return hull({chosen.lowest, chosen.highest, other.lowest, other.highest});
    }
    if (const auto* reduce = layer.as<graph::Reduce>(); reduce != nullptr && reduce->takes_sum) return {};
    if (!selects_elements(layer) && !layer.is<graph::Convert, graph::Concat, graph::Pool, graph::Reduce>()) return {};
    std::vector<double> ends;
    for (const graph::LayerId input : layer.inputs)
        ends.insert(ends.end(), {known[input].lowest, known[input].highest});
    return hull(ends);
}

}  // namespace

Bounds bounds_of(const graph::Graph& graph, graph::LayerId last) {
    std::vector<Bounds> known;
    for (graph::LayerId id = 0; id <= last; ++id) {
        const graph::Layer& layer = graph.layers[id];
        const Bounds bounds = bounds_before_activation(layer, known);
        known.push_back({std::clamp(bounds.lowest, layer.activation.lowest, layer.activation.highest),
                         std::clamp(bounds.highest, layer.activation.lowest, layer.activation.highest)});
    }
    return known.back();
}

}  // namespace qboard::reference
