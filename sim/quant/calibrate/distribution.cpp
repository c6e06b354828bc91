#include "sim/quant/calibrate/distribution.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace qboard::quant {
namespace {

constexpr int bin_bits = 13;
constexpr std::int64_t last_bin = std::int64_t{1} << bin_bits;

}  // namespace

void Distribution::add(std::span<const float> values) {
    range_.include(range_of(values));
    if (!range_.is_finite || range_.peak() == 0) return;
    if (bins_.empty() && std::ssize(values_) + std::ssize(values) <= 2 * last_bin) {
        values_.insert(values_.end(), values.begin(), values.end());
        return;
    }
    widen_bins();
    count_values(std::exchange(values_, {}), 1 / width_, &bins_[last_bin]);
    count_values(values, 1 / width_, &bins_[last_bin]);
}

void Distribution::include(const Range& range) {
    range_.include(range);
    if (range_.is_finite && range_.peak() > 0) widen_bins();
}

void Distribution::add(float value, std::uint64_t count) {
    if (!bins_.empty()) bins_[static_cast<std::size_t>(value / width_ + (last_bin + 0.5))] += count;
}

void Distribution::widen_bins() {
    const double width = std::ldexp(1.0, std::ilogb(range_.peak()) + 1 - bin_bits);
    if (width == width_) return;
    std::vector<std::uint64_t> merged(2 * last_bin + 1);
    for (std::int64_t i = 0; i < std::ssize(bins_); ++i) {
        if (bins_[i] > 0) merged[last_bin + std::lrint(static_cast<double>(i - last_bin) * width_ / width)] += bins_[i];
    }
    bins_ = std::move(merged);
    width_ = width;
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
    for (std::int64_t i = 0; i < std::ssize(bins_); ++i) {
        if (bins_[i] == 0 || i == last_bin) continue;
        const double centre = static_cast<double>(i - last_bin) * width_;
        points.values.push_back(static_cast<float>(std::clamp<double>(centre, range_.lowest, range_.highest)));
        points.counts.push_back(static_cast<float>(bins_[i]));
    }
    return points;
}

void ChannelDistribution::add(std::span<const float> values) {
    range_.include(range_of(values));
    if (!range_.is_finite) return;
    const std::int32_t rise =
        (std::bit_cast<std::int32_t>(std::abs(range_.peak())) >> key_shift) - (first_key_ + keys - 1);
    if (rise > 0) {
        std::fill(std::shift_left(counts_.begin(), counts_.end(), 2 * std::int64_t{rise}), counts_.end(), 0);
        first_key_ += rise;
    }
    count_keys(values, first_key_, counts_.data());
}

void ChannelDistribution::pour_into(Distribution& pooled, float factor) const {
    for (std::int32_t i = 0; i < 2 * keys; ++i) {
        if (counts_[i] == 0) continue;
        const auto centre = std::bit_cast<float>((2 * (first_key_ + i / 2) + 1) << (key_shift - 1));
        pooled.add(factor * std::clamp(i % 2 == 0 ? centre : -centre, range_.lowest, range_.highest), counts_[i]);
    }
}

}  // namespace qboard::quant
