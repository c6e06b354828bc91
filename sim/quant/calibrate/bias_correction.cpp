#include "sim/quant/calibrate/bias_correction.h"

#include "sim/quant/calibrate/kernels.h"
#include "sim/quant/calibrate/observations.h"

namespace qboard::quant {
namespace {

/// For each tap, the share of the outputs at which it reads the input and not the padding.
std::vector<double> tap_coverage(const graph::Graph& graph, const graph::Layer& layer) {
    const auto* conv = layer.as<graph::Conv>();
    if (conv == nullptr) return {1};
    const auto share = [&](int axis, std::int64_t tap) {
        const std::int64_t outputs = layer.shape.end()[axis - 2];
        const std::int64_t inputs = graph.input_shape(layer).end()[axis - 2];
        return static_cast<double>(reference::outputs_inside(conv->window[axis], tap, inputs, outputs).size()) /
               static_cast<double>(outputs);
    };
    std::vector<double> coverage;
    for (std::int64_t y = 0; y < conv->window[0].kernel; ++y) {
        for (std::int64_t x = 0; x < conv->window[1].kernel; ++x) coverage.push_back(share(0, y) * share(1, x));
    }
    return coverage;
}

}  // namespace

BiasCorrection correction_for(const graph::Plan& plan, graph::LayerId id, const Settings& settings) {
    const graph::LayerPlan& numbers = plan.layers[id];
    if (numbers.weight_source != graph::StepSource::calibrated || plan.came_quantized || numbers.retries)
        return BiasCorrection::none;
    const CalibrationSettings& calibration = settings.calibration;
    if (calibration.bias_correction != BiasCorrection::automatic) return calibration.bias_correction;
    // The published methods, and the MX specification, stay as they were published.
    const bool corrects = calibration.method == Method::least_error && !numbers.weights.format.is_block_scaled();
    return corrects ? BiasCorrection::weights : BiasCorrection::none;
}

void correct_for_weights(const graph::Plan& plan, graph::LayerId id, std::span<const double> input_means,
                         std::span<double> biases) {
    const graph::Layer& layer = plan.graph.layers[id];
    const std::vector<double> coverage = tap_coverage(plan.graph, layer);
    Floats term_means;
    for (const double mean : input_means) {
        for (const double share : coverage) term_means.push_back(static_cast<float>(mean * share));
    }
    const std::size_t terms = layer.weights.values().size() / biases.size();
    const std::size_t filters_per_group = biases.size() / (term_means.size() / terms);
    Floats errors(terms);
    for (std::size_t channel = 0; channel < biases.size(); ++channel) {
        const FloatView weights = layer.weights.values().subspan(channel * terms, terms);
        round_channel(layer, plan.layers[id].weights, channel, errors);
        const float* means = &term_means[channel / filters_per_group * terms];
        for (std::size_t i = 0; i < terms; ++i) errors[i] = (errors[i] - weights[i]) * means[i];
        biases[channel] -= sum_of(errors);
    }
}

void correct_for_outputs(const graph::Layer& layer, const Batch& outputs, const Batch& targets,
                         std::span<double> biases) {
    const reference::AxisSplit split = reference::split_at_channels(layer);
    std::vector<double> output_means;
    std::vector<double> target_means;
    for (const Floats& values : outputs) add_channel_means(values, split, std::ssize(outputs), output_means);
    for (const Floats& values : targets) add_channel_means(values, split, std::ssize(targets), target_means);
    for (std::size_t channel = 0; channel < biases.size(); ++channel) {
        biases[channel] -= output_means[channel] - target_means[channel];
    }
}

}  // namespace qboard::quant
