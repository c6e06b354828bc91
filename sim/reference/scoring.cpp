#include "sim/reference/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "sim/io/text.h"

namespace qboard::reference {
namespace {

using numeric::BinaryKind;
using numeric::UnaryKind;

/// Bounds that hold for any input.
struct Interval {
    double lowest = -HUGE_VAL;
    double highest = HUGE_VAL;
};

Interval hull(const std::vector<double>& values) {
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return {};
    return {std::ranges::min(values), std::ranges::max(values)};
}

/// A monotonic function takes its extremes at the ends.
Interval bounds_of(const numeric::UnaryFunction& function, Interval x) {
    constexpr std::array monotonic{UnaryKind::identity, UnaryKind::affine,       UnaryKind::sigmoid,
                                   UnaryKind::tanh,     UnaryKind::hard_sigmoid, UnaryKind::softplus,
                                   UnaryKind::erf,      UnaryKind::exp,          UnaryKind::log};
    const bool is_monotonic = std::ranges::count(monotonic, function.kind) > 0 ||
                              (function.kind == UnaryKind::power && x.lowest + function.beta >= 0);
    return is_monotonic ? hull({numeric::apply(function, x.lowest), numeric::apply(function, x.highest)}) : Interval{};
}

Interval bounds_of(BinaryKind kind, Interval left, Interval right) {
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

Interval bounds_before_activation(const graph::Layer& layer, const std::vector<Interval>& known) {
    if (layer.is<graph::Constant>() && layer.weights.has_values()) {
        const auto [lowest, highest] = std::ranges::minmax(layer.weights.values());
        return {lowest, highest};
    }
    if (const auto* row = layer.as<graph::RowFunction>(); row != nullptr && !numeric::is_norm(row->kind))
        return row->kind == numeric::RowKind::softmax ? Interval{0, 1} : Interval{-HUGE_VAL, 0};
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

/// Interval arithmetic, so that a sigmoid is known however it is written, sliced or averaged.
Interval bounds_of(const graph::Graph& graph, graph::LayerId last) {
    std::vector<Interval> known;
    for (graph::LayerId id = 0; id <= last; ++id) {
        const graph::Layer& layer = graph.layers[id];
        const Interval bounds = bounds_before_activation(layer, known);
        known.push_back({std::clamp(bounds.lowest, layer.activation.lowest, layer.activation.highest),
                         std::clamp(bounds.highest, layer.activation.lowest, layer.activation.highest)});
    }
    return known.back();
}

Scoring sized(const graph::Graph& graph, std::size_t output, std::int64_t rows) {
    return {.output = output,
            .scores = graph::elements_of(graph.layers[graph.outputs[output].layer].shape) / rows,
            .rows = rows};
}

std::size_t choose_output(const graph::Graph& graph, const std::string& name, std::int64_t highest_label,
                          std::int64_t rows) {
    std::vector<std::string> names;
    std::vector<std::size_t> fitting;
    for (const graph::Output& output : graph.outputs) {
        if (sized(graph, names.size(), rows).classes() > highest_label) fitting.push_back(names.size());
        names.push_back(output.name);
    }
    if (!name.empty()) {
        if (const auto match = std::ranges::find(names, name); match != names.end()) return match - names.begin();
        throw io::InputError(
            io::place_of("--scored-output"),
            fmt::format("the network has no output {}; {}", io::in_quotes(name), io::suggestion(name, names)));
    }
    if (fitting.size() == 1) return fitting[0];
    // With none that fits, the labels are refused against the first.
    if (fitting.empty()) return 0;
    std::vector<std::string> choices;
    choices.reserve(fitting.size());
    for (const std::size_t output : fitting) {
        choices.push_back(fmt::format("{} {}", io::in_quotes(names[output]),
                                      graph::to_string(graph.layers[graph.outputs[output].layer].shape)));
    }
    constexpr std::size_t most_listed = 8;
    if (choices.size() > most_listed) choices.erase(choices.begin() + most_listed, choices.end() - 1)[0] = "...";
    throw io::InputError(fmt::format("several outputs could hold the class scores: {}; name one with --scored-output",
                                     fmt::join(choices, ", ")));
}

}  // namespace

std::int64_t Scoring::predict(std::span<const float> sample) const {
    if (!is_binary()) return std::ranges::max_element(sample) - sample.begin();
    constexpr std::array even_odds{0.0, 0.5, -std::numbers::ln2};
    return sample[0] > even_odds[static_cast<int>(scale)] ? 1 : 0;
}

Scoring choose_scoring(const graph::Graph& graph, const std::string& name, std::optional<std::int64_t> highest_label,
                       std::int64_t rows) {
    Scoring scoring = sized(graph, choose_output(graph, name, highest_label.value_or(0), rows), rows);
    const graph::LayerId last = graph.outputs[scoring.output].layer;
    const Interval bounds = bounds_of(graph, last);
    // The shares of an average, such as three thirds, may sum to a little over 1 in binary32.
    constexpr double one = 1 + 1e-5;
    if (bounds.lowest >= 0 && bounds.highest <= one) {
        scoring.scale = ScoreScale::probability;
    } else if (bounds.highest <= 0) {
        scoring.scale = ScoreScale::log_probability;
    } else if (bounds.lowest >= 0 && scoring.is_binary()) {
        graph::refuse(graph.layers[last],
                      "its one score is never negative and may pass 1, so it is neither a logit nor a probability; "
                      "score a network that ends in one of those");
    }
    return scoring;
}

}  // namespace qboard::reference
