#include "sim/quant/calibrate/steps.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace qboard::quant {
namespace {

constexpr int most_fraction_bits = 64;
constexpr int clipping_points = 41;

/// From 1 down to 0.2.
double clipping_share(int point) { return (50 - point) / 50.0; }

/// The index of the step with the least error, among `count` that fall. Ties go to the first.
template <class StepAt>
int least_error_index(const numeric::Format& format, const Values& values, int count, StepAt step_at) {
    int best = 0;
    double least = HUGE_VAL;
    for (int i = 0; i < count; ++i) {
        const RoundingError error = rounding_error({format, step_at(i)}, values.values, values.counts);
        if (error.total < least) {
            best = i;
            least = error.total;
        }
        if (error.saturation >= least) break;
    }
    return best;
}

}  // namespace

double step_for_peak(const numeric::Format& format, double peak) {
    return (peak > 0 ? peak : 1) / static_cast<double>(numeric::highest_level(format));
}

double least_error_step(const numeric::Format& format, const Values& values) {
    const double widest = step_for_peak(format, values.range.peak());
    const auto step_at = [&](int i) { return widest * clipping_share(i); };
    return step_at(least_error_index(format, values, clipping_points, step_at));
}

graph::Encoding encoding_for_range(int bits, double lowest, double highest) {
    const double codes = numeric::code_mask(bits);
    if (highest == lowest) highest = 1;
    const auto step_with = [&](double below) {
        return std::max(lowest < 0 ? -lowest / below : 0, highest > 0 ? highest / (codes - below) : 0);
    };
    // 0 is a code. A side that has values but no level would need an infinite step.
    const double exact = -lowest / (highest - lowest) * codes;
    const double floor = std::min(std::floor(exact), codes - 1);
    const double below = step_with(floor) <= step_with(floor + 1) ? floor : floor + 1;
    const double step = step_with(below);
    // Cycles were counted for a zero point, so where signed codes would have none, unsigned ones take their place.
    const auto half = static_cast<std::int32_t>(1U << (bits - 1));
    numeric::Format format = numeric::integer_format(bits, below != half);
    format.zero_point = static_cast<std::int32_t>(below) - (format.is_signed ? half : 0);
    return {format, {step}};
}

graph::Encoding least_error_range(int bits, const Values& values) {
    const std::array<double, 2> extremes{values.range.lowest, values.range.highest};
    std::array<double, 2> best = extremes;
    double least = HUGE_VAL;
    // The longer side first and last, since it sets most of the step.
    const std::size_t longer = extremes[1] > -extremes[0] ? 1 : 0;
    for (const std::size_t side : {longer, 1 - longer, longer}) {
        // A side that takes few codes frees few, and is often a function's floor, where many values lie.
        if (4 * std::abs(extremes[side]) < std::abs(extremes[longer])) continue;
        std::array<double, 2> ends = best;
        for (int i = 0; i < clipping_points; ++i) {
            ends[side] = extremes[side] * clipping_share(i);
            const graph::Encoding encoding = encoding_for_range(bits, ends[0], ends[1]);
            const RoundingError error =
                rounding_error({encoding.format, encoding.step()}, values.values, values.counts);
            if (error.total < least) {
                best = ends;
                least = error.total;
            }
            if (error.saturation >= least || extremes[side] == 0) break;
        }
    }
    return encoding_for_range(bits, best[0], best[1]);
}

std::optional<int> fraction_length(const numeric::Format& format, const Values& values, FractionPolicy policy) {
    if (values.range.peak() == 0) return std::nullopt;
    const int safe = numeric::no_overflow_fraction_bits(format, values.range.lowest, values.range.highest);
    if (policy == FractionPolicy::no_overflow) return safe;
    const int count = std::min<int>(format.bits, most_fraction_bits + 1 - safe);
    return safe + least_error_index(format, values, count, [&](int i) { return std::ldexp(1.0, -safe - i); });
}

int combine_fraction_lengths(const numeric::Format& format, std::vector<int> lengths, Combination combination) {
    if (lengths.empty()) return std::ilogb(static_cast<double>(numeric::highest_level(format))) + 1;
    std::ranges::sort(lengths);
    if (combination == Combination::median) return lengths[(lengths.size() - 1) / 2];
    if (combination == Combination::mean) {
        // A format's range is proportional to its step. The power of two nearest to the mean is within 2/3 to 4/3 of
        // it.
        double steps = 0;
        for (const int length : lengths) steps += std::ldexp(1.0, -length);
        return -std::ilogb(4 * steps / (3 * static_cast<double>(lengths.size())));
    }
    return std::ranges::max(lengths, {}, [&](int length) {
        return std::ranges::upper_bound(lengths, length) - std::ranges::lower_bound(lengths, length);
    });
}

double block_step(const numeric::Format& format, double peak) {
    return numeric::select_format({.highest = peak}, {.format = format}).step;
}

double choose_step(const numeric::Format& format, const Values& values, const CalibrationSettings& settings) {
    if (format.is_block_scaled()) return block_step(format, values.range.peak());
    if (settings.method == Method::least_error) return least_error_step(format, values);
    if (settings.method != Method::power_of_two) return step_for_peak(format, values.range.peak());
    const std::optional<int> length = fraction_length(format, values, settings.policy);
    return std::ldexp(1.0, -(length ? *length : combine_fraction_lengths(format, {}, settings.combine)));
}

}  // namespace qboard::quant
