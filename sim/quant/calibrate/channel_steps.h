#pragma once

#include "sim/quant/calibrate/observations.h"

namespace qboard::quant {

/// The proportions of the channels' steps, by class.
///
/// A step in proportion to its channel's range resolves every channel alike. But the reader's weights absorb the steps,
/// and an output channel has one step for all its weights, so they then spread by as much. A depthwise reader has one
/// input channel for each output, and loses nothing. For any other, the square root shares the spread between the two.
class ChannelGains {
public:
    ChannelGains(const graph::Plan& plan, const Observations& observations);

    /// One for each of the layer's steps.
    std::vector<double> of(const graph::LayerPlan& numbers) const;

private:
    std::vector<double> gains_;
};

/// The values of some tensors, each channel divided by its gain, so that one step suits them all.
Distribution pool_channels(const graph::Plan& plan, const Observations& observations, const ChannelGains& gains,
                           std::span<const graph::LayerId> tensors);

}  // namespace qboard::quant
