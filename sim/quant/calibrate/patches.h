#pragma once

#include <array>

#include "sim/quant/calibrate/fake_quantization.h"
#include "sim/reference/indexing.h"

namespace qboard::quant {

/// The inputs that the weights of a Conv or Dense meet at each output position of some samples.
class Patches {
public:
    Patches(const graph::Plan& plan, graph::LayerId id, const Batch& input);

    std::int64_t positions() const { return std::ssize(input_) * per_sample_; }
    /// One position from each of `count` even runs, at a place in it that no stride of the layer keeps in step with.
    std::int64_t spread_position(std::int64_t index, std::int64_t count) const;
    /// Below 1 in a sample that is larger than most, so that a few such samples do not outweigh all the others.
    float scale_at(std::int64_t position) const { return scales_[position / per_sample_]; }

    /// The terms from `first` on, which count through all the input's channels and their taps. They are in the scale of
    /// the stored weights, so each is divided by its channel's step ratio.
    void read_input(std::int64_t position, std::int64_t first, std::span<float> terms) const;
    /// The channels from `first` on, of tensors in the shape of the layer's output.
    void read_output(const Batch& outputs, std::int64_t position, std::int64_t first, std::span<float> channels) const;

private:
    const Batch& input_;
    Floats ratios_;
    Floats scales_;
    reference::AxisSplit from_;
    reference::AxisSplit to_;
    std::int64_t per_sample_;
    graph::Window window_;
    /// Rows and columns.
    std::array<std::int64_t, 2> inputs_{1, 1};
    std::int64_t output_columns_ = 1;
};

}  // namespace qboard::quant
