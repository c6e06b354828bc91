#include "sim/quant/calibrate/observations.h"

#include "sim/quant/calibrate/fake_quantization.h"
#include "sim/quant/layer_kinds.h"
#include "sim/reference/walk.h"

namespace qboard::quant {
namespace {

using graph::LayerId;

/// The layer whose values these are, before any Converts.
LayerId origin_of(const graph::Graph& graph, LayerId id) {
    while (graph.layers[id].as<graph::Convert>()) id = graph.layers[id].inputs[0];
    return id;
}

}  // namespace

void add_channel_means(FloatView values, reference::AxisSplit split, std::int64_t samples, std::vector<double>& means) {
    means.resize(split.length);
    const double share = 1 / static_cast<double>(samples * split.outer * split.inner);
    for (std::int64_t before = 0; before < split.outer; ++before) {
        for (std::int64_t channel = 0; channel < split.length; ++channel) {
            const FloatView run = values.subspan(split.index(before, channel), split.inner);
            means[channel] += share * (split.inner == 1 ? run[0] : sum_of(run));
        }
    }
}

void TensorObservation::add(const graph::Shape& shape, FloatView values) {
    if (statistics) statistics->add(values);
    if (channels.empty()) return distribution.add(values);
    const reference::AxisSplit split = reference::split_at(shape, axis);
    Floats gathered;
    if (split.outer > 1) {
        values = gathered = reference::gather(values, {split.length, split.outer, split.inner},
                                              {split.inner, split.length * split.inner, 1});
    }
    const std::int64_t size = split.outer * split.inner;
    for (std::int64_t i = 0; i < split.length; ++i) channels[i].add(values.subspan(i * size, size));
    values_per_channel += size;
}

Range TensorObservation::range() const {
    Range whole = distribution.range();
    for (const ChannelDistribution& channel : channels) whole.include(channel.range());
    return whole;
}

bool step_comes_from_data(const graph::Plan& plan, LayerId id) {
    return plan.layers[id].output_source == graph::StepSource::calibrated && !is_stored(plan.graph.layers[id]);
}

Observations::Observations(const graph::Plan& plan, const Samples& samples, std::int64_t count,
                           const Progress& progress) {
    const graph::Graph& graph = plan.graph;
    std::vector<TensorObservation*> watched(graph.layers.size());
    for (LayerId id = 0; id < graph.layers.size(); ++id) {
        if (!step_comes_from_data(plan, id) && !graph.layers[id].as<graph::Input>()) continue;
        const LayerId origin = origin_of(graph, id);
        watched[origin] = &tensors_[graph.layers[origin].name];
        if (plan.layers[id].automatic_output) watched[origin]->statistics = std::make_unique<numeric::Statistics>();
        if (plan.layers[id].channel_classes.size() > 1) {
            watched[origin]->channels.resize(plan.layers[id].channel_classes.size());
            watched[origin]->axis = plan.layers[id].step_axis;
        }
    }
    const auto watch = [&](LayerId id, Batch batch) {
        if (watched[id] == nullptr) return batch;
        for (const Floats& values : batch) watched[id]->add(graph.layers[id].shape, values);
        return batch;
    };
    for_each_batch(plan, samples, count, [&](const Tensors& inputs, std::int64_t done) {
        const std::size_t size = inputs.at(0).size();
        const auto run = [&](LayerId id, const Tensors& tensors) {
            const graph::Layer& layer = graph.layers[id];
            if (plan.layers[id].weight_source == graph::StepSource::calibrated) {
                const auto split = reference::split_at(graph.input_shape(layer), reference::channel_axis(layer));
                for (const Floats& values : tensors[layer.inputs[0]]) {
                    add_channel_means(values, split, count, input_means_[layer.name]);
                }
            }
            return watch(id, run_in_floats(graph, id, tensors, size));
        };
        reference::walk<Batch>(
            graph, [&](LayerId id, std::size_t position) { return watch(id, inputs[position]); }, run);
        if (progress) progress(static_cast<double>(done) / static_cast<double>(count));
    });
}

const TensorObservation& Observations::of_output(const graph::Plan& plan, LayerId id) const {
    return tensors_.at(plan.graph.layers[origin_of(plan.graph, id)].name);
}

}  // namespace qboard::quant
