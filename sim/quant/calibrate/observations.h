#pragma once

#include <unordered_map>

#include "sim/quant/calibrate/distribution.h"
#include "sim/quant/planner.h"
#include "sim/reference/indexing.h"

namespace qboard::quant {

struct TensorObservation {
    /// Of the whole tensor, unless there are `channels`.
    Distribution distribution;
    /// For a tensor that may have a step for each channel.
    std::vector<ChannelDistribution> channels;
    std::int64_t values_per_channel = 0;
    std::int64_t axis = 0;
    /// Gathered for automatic formats only.
    std::unique_ptr<numeric::Statistics> statistics;

    void add(const graph::Shape& shape, std::span<const float> values);
    Range range() const;
};

/// What one pass of the float network over the calibration samples leaves. Its size does not depend on their number.
/// It goes by the network's own layer names, so it serves any plan that differs only in having wider formats.
class Observations {
public:
    Observations() = default;
    Observations(const graph::Plan& plan, const Samples& samples, std::int64_t count, const Progress& progress);

    bool has_samples() const { return !tensors_.empty(); }
    /// Of an Input, or of a layer whose step comes from data.
    const TensorObservation& of_output(const graph::Plan& plan, graph::LayerId id) const;
    /// The mean of each input channel of a Conv or Dense whose weight steps calibration chooses.
    const std::vector<double>& input_means(const graph::Layer& layer) const { return input_means_.at(layer.name); }

private:
    std::unordered_map<std::string, TensorObservation> tensors_;
    std::unordered_map<std::string, std::vector<double>> input_means_;
};

/// Adds one of `samples` tensors to the means along the middle axis of `split`.
void add_channel_means(std::span<const float> values, reference::AxisSplit split, std::int64_t samples,
                       std::vector<double>& means);

/// Only samples can tell the step of this layer's output.
bool step_comes_from_data(const graph::Plan& plan, graph::LayerId id);

}  // namespace qboard::quant
