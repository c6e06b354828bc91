#include "sim/quant/calibrate/distribution.h"

#include <cmath>
#include <utility>

namespace qboard::quant {
namespace {

constexpr int bin_bits = 13;
constexpr std::size_t last_bin = std::size_t{1} << bin_bits;

}  // namespace

void Distribution::add(std::span<const float> values) {
    range_.include(range_of(values));
    if (!range_.is_finite || range_.peak() == 0) return;
    if (bins_.empty() && values_.size() + values.size() <= 2 * last_bin) {
        values_.insert(values_.end(), values.begin(), values.end());
        return;
    }
    count(std::exchange(values_, {}));
    count(values);
}

void Distribution::count(std::span<const float> values) {
    const double width = std::ldexp(1.0, std::ilogb(range_.peak()) + 1 - bin_bits);
    if (width != width_) {
        std::vector<std::uint64_t> merged(last_bin + 1);
        for (std::size_t i = 0; i < bins_.size(); ++i) {
            merged[std::lrint(static_cast<double>(i) * width_ / width)] += bins_[i];
        }
        bins_ = std::move(merged);
        width_ = width;
    }
    count_magnitudes(values, 1 / width_, bins_);
}

double Distribution::root_mean_square() const {
    const Points all = points();
    double squares = 0;
    double total = 0;
    for (std::size_t i = 0; i < all.values.size(); ++i) {
        const double count = all.values[i] == 0 ? 0 : all.counts.empty() ? 1 : all.counts[i];
        squares += count * all.values[i] * all.values[i];
        total += count;
    }
    return total > 0 ? std::sqrt(squares / total) : 0;
}

Points Distribution::points() const {
    Points points{.values = values_};
    for (std::size_t i = 1; i < bins_.size(); ++i) {
        if (bins_[i] == 0) continue;
        points.values.push_back(static_cast<float>(std::min<double>(static_cast<double>(i) * width_, range_.peak())));
        points.counts.push_back(static_cast<float>(bins_[i]));
    }
    return points;
}

}  // namespace qboard::quant
