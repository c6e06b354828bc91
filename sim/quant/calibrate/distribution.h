#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/quant/calibrate/kernels.h"

namespace qboard::quant {

/// Values, and how often each occurs. Without counts, each occurs once.
struct Points {
    std::vector<float> values;
    std::vector<float> counts;
};

/// A tensor's values over any number of samples, in one pass and 128 KiB: the values themselves while they are few,
/// and then a histogram, whose bins double in width as the peak grows.
class Distribution {
public:
    /// Values that are not finite only mark the range.
    void add(std::span<const float> values);

    /// Adds a value that occurs `count` times. `include` must have been given a range that holds it.
    void add(float value, std::uint64_t count);
    void include(const Range& range);

    const Range& range() const { return range_; }
    Points points() const;
    /// Of the values that are not 0, or nearly.
    double root_mean_square() const;

private:
    void widen_bins();

    Range range_;
    std::vector<float> values_;
    /// Each bin is centred on a multiple of `width_`, with 0 in the middle. The width is a power of two, so whole
    /// numbers stay exact.
    std::vector<std::uint64_t> bins_;
    double width_ = 0;
};

/// One channel's values over any number of samples, in under 1 KiB: their extremes, and a histogram with 8 bins for
/// each sign and each of the 12 octaves below the peak.
class ChannelDistribution {
public:
    void add(std::span<const float> values);

    const Range& range() const { return range_; }
    /// Adds the values, times `factor`, to a distribution that includes their range.
    void pour_into(Distribution& pooled, float factor) const;

private:
    static constexpr std::int32_t keys = 12 << key_fraction_bits;

    Range range_;
    /// The key of 0 is never counted.
    std::int32_t first_key_ = 1;
    std::array<std::uint32_t, std::size_t{2} * keys> counts_{};
};

}  // namespace qboard::quant
