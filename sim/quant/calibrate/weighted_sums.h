#pragma once

#include "sim/reference/float_layers.h"

namespace qboard::quant {

using reference::Floats;
using reference::FloatView;

/// The sums of products of a Conv or Dense in binary32, for many inputs and weights. A convolution reads a padded
/// copy of its input in place, which is several times faster than unfolding it for BLAS.
class WeightedSums {
public:
    WeightedSums(const graph::Graph& graph, const graph::Layer& layer);

    /// `input` must outlive the calls of `multiply` that follow.
    void set_input(FloatView input);
    /// Sizes `sums` and fills it.
    void multiply(FloatView weights, Floats& sums);

private:
    /// One spatial axis. The padded input is dealt into phases, so that each tap reads neighbouring elements.
    struct Axis {
        Axis() = default;
        Axis(const graph::WindowAxis& window, std::int64_t inputs, std::int64_t outputs);

        graph::WindowAxis window;
        std::int64_t inputs = 1;
        std::int64_t outputs = 1;
        /// Of each phase.
        std::int64_t length = 1;
        /// The remainders by the stride that some tap reads.
        std::vector<std::int64_t> phases;

        std::int64_t phase_of(std::int64_t tap) const;
        std::int64_t start_of(std::int64_t tap) const { return tap * window.dilation / window.stride; }
    };

    void deal_plane(const float* plane, float* phases) const;

    const graph::Graph& graph_;
    const graph::Layer& layer_;
    /// Null where BLAS does the work.
    const graph::Conv* conv_;
    FloatView input_;
    Axis rows_;
    Axis cols_;
    std::int64_t phase_size_ = 0;
    std::int64_t plane_size_ = 0;
    /// Sums for each filter: its outputs, in rows as long as a phase's.
    std::int64_t columns_ = 0;
    std::vector<std::int64_t> offsets_;
    Floats dealt_;
    Floats padded_sums_;
};

}  // namespace qboard::quant
