#include "sim/quant/calibrate/channel_steps.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/quant/layer_kinds.h"

namespace qboard::quant {
namespace {

using graph::LayerId;

/// No channel's step is finer than this share of its tensor's widest.
constexpr double least_share = 0.001;
/// Other data reach further into a channel the fewer values calibration saw of it. With this many values, a channel is
/// given a margin as wide as a typical strong channel, and with more or fewer, one in inverse proportion.
constexpr double values_for_full_margin = 1000;
constexpr double strong_quantile = 0.9;

bool is_seen_by_channel(const TensorObservation& seen, const graph::LayerPlan& numbers) {
    return seen.axis == numbers.step_axis && seen.channels.size() == numbers.channel_classes.size();
}

/// What all the codes must span for a channel to fit, if this share of them lies below 0.
double width_of(const Range& range, double below) {
    return std::max(range.lowest < 0 ? -range.lowest / below : 0, range.highest > 0 ? range.highest / (1 - below) : 0);
}

/// The channels have one zero point. It goes where their widths are least, and roots keep a few wide ones from
/// deciding.
double share_below_zero(const std::vector<Range>& ranges, const graph::LayerPlan& numbers) {
    const auto has_negatives = [](const Range& range) { return range.lowest < 0; };
    if (std::ranges::none_of(ranges, has_negatives)) return 0;
    if (!numbers.has_zero_point) return 0.5;
    constexpr int parts = 32;
    double best = 0;
    double least = HUGE_VAL;
    for (int part = 1; part < parts; ++part) {
        const double below = part / double{parts};
        double total = 0;
        for (const Range& range : ranges) total += std::sqrt(std::sqrt(width_of(range, below)));
        if (total >= least) continue;
        best = below;
        least = total;
    }
    return best;
}

/// What calibration saw of a class of channels, over all the tensors that have it.
struct ClassWidth {
    double width = 0;
    std::int64_t values = 1;
    /// Of the classes that it shares a tensor with.
    double widest = 0;
    double strong = 0;

    /// Its range over its tensor's.
    double share() const {
        if (!(widest > 0 && std::isfinite(widest))) return 1;
        const double margin =
            std::max(least_share * widest, strong * values_for_full_margin / static_cast<double>(values));
        return (margin + width) / (margin + widest);
    }
};

std::vector<ClassWidth> measure_classes(const graph::Plan& plan, const Observations& observations, std::size_t count) {
    std::vector<ClassWidth> classes(count);
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        if (!step_comes_from_data(plan, id)) continue;
        const graph::LayerPlan& numbers = plan.layers[id];
        const TensorObservation& seen = observations.of_output(plan, id);
        std::vector<Range> ranges(numbers.channel_classes.size(), seen.range());
        if (is_seen_by_channel(seen, numbers))
            std::ranges::transform(seen.channels, ranges.begin(), &ChannelDistribution::range);
        const double below = share_below_zero(ranges, numbers);
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            ClassWidth& known = classes[numbers.channel_classes[i]];
            known.width = std::max(known.width, width_of(ranges[i], below));
            known.values = std::max(known.values, seen.values_per_channel);
            // A tensor with one step is not a rare channel.
            if (ranges.size() == 1) known.values = std::numeric_limits<std::int64_t>::max();
        }
    }
    for (const graph::LayerPlan& numbers : plan.layers) {
        if (numbers.channel_classes.size() <= 1) continue;
        std::vector<double> widths;
        for (const std::uint32_t each : numbers.channel_classes) widths.push_back(classes[each].width);
        std::ranges::sort(widths);
        const double strong = widths[static_cast<std::size_t>(strong_quantile * static_cast<double>(widths.size()))];
        for (const std::uint32_t each : numbers.channel_classes) {
            classes[each].widest = std::max(classes[each].widest, widths.back());
            classes[each].strong = std::max(classes[each].strong, strong);
        }
    }
    return classes;
}

/// For each class, the power of its share that its steps follow.
std::vector<double> choose_powers(const graph::Plan& plan, std::size_t count) {
    std::vector<double> powers(count, 1);
    std::vector<bool> has_free_reader(count);
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        const graph::Layer& layer = plan.graph.layers[id];
        const auto is_gate = [&](LayerId input) { return plan.layers[input].is_gate; };
        const bool mixes = has_weight_matrix(layer) && layer.weights.shape()[1] > 1;
        if (!has_weight_matrix(layer) && std::ranges::none_of(layer.inputs, is_gate)) continue;
        // The side with more bits takes more of the spread: 4-bit weights take none from 8-bit activations.
        const int spare_bits = plan.layers[id].weights.format.bits - plan.input_encoding(id).format.bits;
        const double power = mixes ? std::clamp(0.5 + spare_bits / 8.0, 0.0, 1.0) : 1;
        for (const LayerId input : layer.inputs) {
            for (const std::uint32_t each : plan.layers[input].channel_classes) {
                powers[each] = std::min(powers[each], power);
                has_free_reader[each] = has_free_reader[each] || !mixes;
            }
        }
    }
    // Where the main path loses nothing, a side reader such as a squeeze-and-excite block counts for less.
    for (std::size_t each = 0; each < count; ++each) {
        if (has_free_reader[each]) powers[each] = std::min(2 * powers[each], 1.0);
    }
    return powers;
}

}  // namespace

ChannelGains::ChannelGains(const graph::Plan& plan, const Observations& observations) {
    std::size_t count = 0;
    for (const graph::LayerPlan& numbers : plan.layers) {
        for (const std::uint32_t each : numbers.channel_classes) count = std::max<std::size_t>(count, each + 1);
    }
    if (count == 0) return;
    const std::vector<ClassWidth> classes = measure_classes(plan, observations, count);
    const std::vector<double> powers = choose_powers(plan, count);
    for (std::size_t each = 0; each < count; ++each) gains_.push_back(std::pow(classes[each].share(), powers[each]));
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        const std::vector<LayerId>& inputs = plan.graph.layers[id].inputs;
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const graph::LayerPlan& gate = plan.layers[inputs[index]];
            if (!gate.is_gate) continue;
            const std::vector<double> result = of(plan.layers[id]);
            const std::vector<double> other = of(plan.layers[inputs[1 - index]]);
            for (std::size_t i = 0; i < gate.channel_classes.size(); ++i)
                gains_[gate.channel_classes[i]] = result[i % result.size()] / other[i % other.size()];
        }
    }
}

std::vector<double> ChannelGains::of(const graph::LayerPlan& numbers) const {
    std::vector<double> gains(std::max<std::size_t>(numbers.channel_classes.size(), 1), 1);
    for (std::size_t i = 0; i < numbers.channel_classes.size(); ++i) gains[i] = gains_[numbers.channel_classes[i]];
    return gains;
}

Distribution pool_channels(const graph::Plan& plan, const Observations& observations, const ChannelGains& gains,
                           std::span<const LayerId> tensors) {
    Distribution pooled;
    const auto make_room = [&](const Range& range, float factor) {
        pooled.include({range.lowest * factor, range.highest * factor, range.is_finite});
    };
    for (const LayerId id : tensors) {
        const TensorObservation& seen = observations.of_output(plan, id);
        const std::vector<double> own = gains.of(plan.layers[id]);
        const bool is_by_channel = is_seen_by_channel(seen, plan.layers[id]);
        const auto for_any = static_cast<float>(1 / std::ranges::min(own));
        for (std::size_t i = 0; i < seen.channels.size(); ++i) {
            const float factor = is_by_channel ? static_cast<float>(1 / own[i]) : for_any;
            make_room(seen.channels[i].range(), factor);
            seen.channels[i].pour_into(pooled, factor);
        }
        make_room(seen.distribution.range(), for_any);
        const Points points = seen.distribution.points();
        for (std::size_t i = 0; i < points.values.size(); ++i)
            pooled.add(points.values[i] * for_any,
                       points.counts.empty() ? 1 : static_cast<std::uint64_t>(points.counts[i]));
    }
    return pooled;
}

}  // namespace qboard::quant
