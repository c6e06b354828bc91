#pragma once

#include <span>
#include <vector>

#include "sim/quant/calibrate/kernels.h"

namespace qboard::quant {

/// Values, and how often each occurs. Without counts, each occurs once.
struct Points {
    std::vector<float> values;
    std::vector<float> counts;
};

/// A tensor's values over any number of samples, in one pass and 64 KiB: the values themselves while they are few,
/// and then a histogram of their magnitudes, whose bins double in width as the peak grows.
class Distribution {
public:
    /// Values that are not finite only mark the range.
    void add(std::span<const float> values);

    const Range& range() const { return range_; }
    Points points() const;
    /// Of the values that are not 0, or nearly.
    double root_mean_square() const;

private:
    void count(std::span<const float> values);

    Range range_;
    std::vector<float> values_;
    /// Bin i is centred on `i * width_`, and the width is a power of two, so whole numbers stay exact.
    std::vector<std::uint64_t> bins_;
    double width_ = 0;
};

}  // namespace qboard::quant
