#include "sim/quant/search/accuracy_probe.h"

#include <algorithm>
#include <cmath>

#include "sim/quant/calibrate/encodings.h"
#include "sim/quant/declare/signs.h"
#include "sim/quant/layer_kinds.h"

namespace qboard::quant {
namespace {

using graph::LayerId;

constexpr std::int64_t held_elements = std::int64_t{1} << 26;
/// Keeps the logarithms finite.
constexpr double least_probability = 1e-9;

std::int64_t class_of(FloatView row) { return std::ranges::max_element(row) - row.begin(); }

bool ends_in_softmax(const graph::Graph& graph) {
    const std::vector<bool> is_final = find_final_softmaxes(graph);
    LayerId id = graph.outputs[0].layer;
    while (!is_final[id] && (is_mover(graph.layers[id]) || graph.layers[id].as<graph::Convert>()))
        id = graph.layers[id].inputs[0];
    return is_final[id];
}

}  // namespace

AccuracyProbe::AccuracyProbe(const graph::Plan& plan, const Samples& samples, std::int64_t count,
                             std::vector<std::int64_t> labels)
    : samples_(samples), labels_(std::move(labels)), gives_probabilities_(ends_in_softmax(plan.graph)) {
    const graph::Layer& last = plan.graph.layers[plan.graph.outputs[0].layer];
    const std::int64_t elements = graph::elements_of(last.shape);
    if (elements == 1) graph::refuse(last, "gives one number, but a drop in accuracy needs a score for each class");
    // Such as [classes, 1, 1], or [tokens, classes].
    classes_ = labels_.empty()
                   ? *std::find_if(last.shape.rbegin(), last.shape.rend(), [](auto size) { return size > 1; })
                   : elements;
    const auto in_floats = [&](LayerId id, const Tensors& tensors, std::size_t size) {
        return run_in_floats(plan.graph, id, tensors, size);
    };
    for_each_output(plan, std::clamp<std::int64_t>(held_elements / elements, 1, count), in_floats,
                    [&](std::int64_t, Floats& output) {
                        for (std::size_t first = 0; first < output.size(); first += classes_)
                            to_probabilities(std::span(output).subspan(first, classes_));
                        float_probabilities_.push_back(std::move(output));
                    });
}

void AccuracyProbe::for_each_output(const graph::Plan& plan, std::int64_t count, const RunLayer& run,
                                    const std::function<void(std::int64_t, Floats&)>& use) const {
    for_each_batch(plan, samples_, count, [&](const Tensors& inputs, std::int64_t done) {
        Tensors results = run_network(plan.graph, inputs, run);
        std::int64_t sample = done - std::ssize(inputs.at(0));
        for (Floats& output : results[plan.graph.outputs[0].layer]) use(sample++, output);
    });
}

void AccuracyProbe::to_probabilities(std::span<float> row) const {
    if (!gives_probabilities_) reference::softmax(row, false);
}

AccuracyLoss AccuracyProbe::compare(const graph::Plan& calibrated) const {
    // Small probabilities round to 0, which changes no class and would swamp the divergence.
    const std::vector<bool> is_final = find_final_softmaxes(calibrated.graph);
    return compare(calibrated, INT64_MAX, [&](LayerId id, const Tensors& tensors, std::size_t size) {
        return (is_final[encoding_owner(calibrated, id)] ? run_unrounded : run_rounded)(calibrated, id, tensors, size);
    });
}

AccuracyLoss AccuracyProbe::compare(const graph::Plan& plan, std::int64_t most, const RunLayer& run) const {
    AccuracyLoss sums;
    double squares = 0;
    double rows = 0;
    for_each_output(
        plan, std::min(most, std::ssize(float_probabilities_)), run, [&](std::int64_t sample, Floats& output) {
            for (std::size_t first = 0; first < output.size(); first += classes_) {
                const std::span<float> row = std::span(output).subspan(first, classes_);
                const FloatView expected = FloatView(float_probabilities_[sample]).subspan(first, classes_);
                const auto credit = [&](std::int64_t predicted) {
                    return labels_.empty() ? expected[predicted] : predicted == labels_[sample] ? 1.0 : 0.0;
                };
                sums.drop += credit(class_of(expected)) - credit(class_of(row));
                to_probabilities(row);
                double divergence = 0;
                for (std::size_t i = 0; i < classes_; ++i) {
                    divergence +=
                        expected[i] * std::log((expected[i] + least_probability) / (row[i] + least_probability));
                }
                sums.divergence += divergence;
                squares += divergence * divergence;
                ++rows;
            }
        });
    const double mean = sums.divergence / rows;
    return {100 * sums.drop / rows, mean, std::sqrt(std::max(squares / rows - mean * mean, 0.0) / rows)};
}

}  // namespace qboard::quant
