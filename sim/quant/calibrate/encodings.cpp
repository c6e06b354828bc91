#include "sim/quant/calibrate/encodings.h"

#include <cmath>

#include "sim/quant/calibrate/steps.h"
#include "sim/quant/declare/signs.h"
#include "sim/quant/layer_kinds.h"
#include "sim/quant/plan/retry.h"
#include "sim/reference/float_layers.h"

namespace qboard::quant {
namespace {

using graph::LayerId;
using graph::StepSource;
using reference::FloatView;

/// How far later data may pass the calibration peak, in a format with range to spare.
constexpr double wide_headroom = 2;
constexpr double block_headroom = 16;

/// The weights that share each step.
std::vector<FloatView> weight_groups(const graph::Plan& plan, LayerId id) {
    const graph::Tensor& weights = plan.graph.layers[id].weights;
    const std::size_t count = plan.layers[id].per_channel_weights ? weights.shape()[0] : 1;
    const std::size_t size = weights.values().size() / count;
    std::vector<FloatView> groups;
    groups.reserve(count);
    for (std::size_t i = 0; i < count; ++i) groups.push_back(weights.values().subspan(i * size, size));
    return groups;
}

void choose_output_format(graph::LayerPlan& numbers, const numeric::Statistics& statistics, const Settings& settings) {
    const bool power_of_two = settings.calibration.method == Method::power_of_two;
    numbers.output_selection = numeric::select_format(
        statistics, {numbers.output.format, true, power_of_two, settings.calibration.selection_rule});
    numbers.output.format = numbers.output_selection->format;
}

/// Cosine search refines only the inputs of Conv and Dense layers. Every other tensor does best by least error.
CalibrationSettings output_rules(const Settings& settings) {
    CalibrationSettings rules = settings.calibration;
    if (rules.method == Method::cosine) rules.method = Method::least_error;
    return rules;
}

void choose_stored_encoding(graph::Plan& plan, LayerId id, const Settings& settings) {
    graph::LayerPlan& numbers = plan.layers[id];
    const FloatView values = plan.graph.layers[id].weights.values();
    if (numbers.retries) return widen_to_hold(numbers.output, range_of(values).lowest, range_of(values).highest);
    if (numbers.automatic_output) {
        numeric::Statistics statistics;
        statistics.add(values);
        choose_output_format(numbers, statistics, settings);
    }
    // Rows are not used equally, and those with the largest values, such as [CLS], tend to be used most.
    CalibrationSettings rules = output_rules(settings);
    rules.policy = FractionPolicy::no_overflow;
    if (rules.method == Method::least_error) rules.method = Method::max;
    const bool may_clip = numbers.output.format.bits < 8;
    numbers.output.steps = {
        choose_step(numbers.output.format, values_of(values), may_clip ? output_rules(settings) : rules)};
}

double observed_step(const graph::LayerPlan& numbers, const Distribution& distribution, bool is_final_softmax,
                     const CalibrationSettings& rules) {
    const numeric::Format& format = numbers.output.format;
    const double peak = distribution.range().peak();
    if (format.is_block_scaled()) return block_step(format, peak * block_headroom);
    if (rules.method == Method::least_error) {
        // Clipping the largest probabilities would tie the very classes that matter.
        if (is_final_softmax) return step_for_peak(format, std::min(peak * wide_headroom, 1.0));
        if (!numbers.widened_because.empty()) return step_for_peak(format, peak * wide_headroom);
    }
    const Points points = distribution.points();
    return choose_step(format, {points.values, points.counts, distribution.range()}, rules);
}

}  // namespace

void require_usable_weights(const graph::Plan& plan, LayerId id) {
    const graph::Layer& layer = plan.graph.layers[id];
    for (const graph::Tensor* tensor : {&layer.weights, &layer.bias}) {
        if (!*tensor) continue;
        if (!tensor->has_values()) graph::refuse(layer, "has no weights; give the network a weights file, or 'random'");
        const bool may_be_mask = layer.as<graph::Constant>() && plan.layers[id].output.format.is_float();
        if (!may_be_mask && !range_of(tensor->values()).is_finite) {
            graph::refuse(layer, "has NaN or infinity among its weights or biases; mend the model");
        }
    }
}

numeric::Selection select_weight_format(const graph::Plan& plan, LayerId id, const WeightSelections& known) {
    if (const auto found = known.find(id); found != known.end()) return found->second;
    numeric::Statistics statistics;
    for (const FloatView group : weight_groups(plan, id)) {
        if (plan.layers[id].per_channel_weights) {
            statistics.add_normalized(group, numeric::peak_of(group));
        } else {
            statistics.add(group);
        }
    }
    return numeric::select_format(statistics, plan.layers[id].weight_request);
}

void choose_weight_encoding(graph::Plan& plan, LayerId id, const Settings& settings, const WeightSelections& known) {
    graph::LayerPlan& numbers = plan.layers[id];
    graph::Encoding& encoding = numbers.weights;
    if (numbers.retries) {
        const Range range = range_of(plan.graph.layers[id].weights.values());
        return widen_to_hold(encoding, range.lowest, range.highest);
    }
    if (numbers.weight_request.is_automatic) {
        numbers.weight_selection = select_weight_format(plan, id, known);
        encoding.format = numbers.weight_selection->format;
    }
    encoding.steps.clear();
    const std::vector<FloatView> groups = weight_groups(plan, id);
    const FloatView biases = reference::values_or_none(plan.graph.layers[id].bias);
    const graph::Encoding& input = plan.input_encoding(id);
    const double largest_input_sum = static_cast<double>(graph::terms_per_output(plan.graph, plan.graph.layers[id])) *
                                     static_cast<double>(numeric::largest_magnitude(input.format)) * input.step();
    for (std::size_t i = 0; i < groups.size(); ++i) {
        Values values = values_of(groups[i]);
        // Any step suits weights that are all 0, so they get one that makes the bias half of the largest sum.
        float stand_in = 0;
        if (values.range.peak() == 0 && !biases.empty()) {
            const double bias = groups.size() == 1 ? range_of(biases).peak() : std::abs(biases[i]);
            stand_in = static_cast<float>(std::min(2 * bias / largest_input_sum, 1e38));
            values = values_of({&stand_in, 1});
        }
        encoding.steps.push_back(choose_step(encoding.format, values, settings.calibration));
    }
}

std::vector<bool> find_final_softmaxes(const graph::Graph& graph) {
    std::vector<bool> is_shown(graph.layers.size());
    for (const graph::Output& output : graph.outputs) is_shown[output.layer] = true;
    for (LayerId id = graph.layers.size(); id-- > 0;) {
        const graph::Layer& layer = graph.layers[id];
        if (is_shown[id] && (is_mover(layer) || layer.as<graph::Convert>())) {
            for (const LayerId input : layer.inputs) is_shown[input] = true;
        }
        const auto* row = layer.as<graph::RowFunction>();
        is_shown[id] = is_shown[id] && row != nullptr && row->kind == numeric::RowKind::softmax;
    }
    return is_shown;
}

void choose_output_encodings(graph::Plan& plan, const Settings& settings, const Observations& observations) {
    // A retry can change an input's step but not its sign.
    const bool trusts_signs = settings.activations.on_overflow != Overflow::retry && observations.has_samples();
    choose_signs(plan, [&](LayerId input) {
        return trusts_signs && observations.of_output(plan, input).distribution.range().lowest >= 0;
    });
    const std::vector<bool> is_final_softmax = find_final_softmaxes(plan.graph);
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        graph::LayerPlan& numbers = plan.layers[id];
        if (numbers.output_source != StepSource::calibrated) continue;
        if (!step_comes_from_data(plan, id)) {
            choose_stored_encoding(plan, id, settings);
            continue;
        }
        const TensorObservation& seen = observations.of_output(plan, id);
        if (!seen.distribution.range().is_finite) {
            graph::refuse(plan.graph.layers[id],
                          "gives NaN or infinity on the calibration data; check the data's "
                          "scale, or run with --quant float32");
        }
        if (numbers.automatic_output) choose_output_format(numbers, *seen.statistics, settings);
        numbers.output.steps = {
            observed_step(numbers, seen.distribution, is_final_softmax[id], output_rules(settings))};
    }
    pass_on_encodings(plan);
}

}  // namespace qboard::quant
