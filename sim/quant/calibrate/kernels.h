#pragma once

#include <span>

#include "models/numeric/elementwise.h"

// The loops that calibration spends its time in, on the CPU's widest vectors. They work in binary32, so they may round
// a near tie the other way than the board does.
namespace qboard::quant {

/// The values that a format has under a step. It knows nothing of MX blocks.
struct Grid {
    Grid(const numeric::Format& format, double step);

    /// The step and its inverse are each two factors, since either may lie outside binary32.
    float step_parts[2];
    float inverse_parts[2];
    double step;
    float lowest_level;
    float highest_level;
    /// The spacing of a minifloat's levels over their power of two; 0 if they are evenly spaced.
    float relative_spacing;
    bool ties_to_even;
};

/// `rounded` may be `values`.
void round_to_grid(const Grid& grid, std::span<const float> values, std::span<float> rounded);

/// Summed squared errors.
struct RoundingError {
    double total = 0;
    /// The part that saturation alone causes, which no smaller step can undo.
    double saturation = 0;
};
/// `counts` says how often each value occurs; if empty, once.
RoundingError rounding_error(const Grid& grid, std::span<const float> values, std::span<const float> counts);

/// The extremes, with 0 between them.
struct Range {
    float lowest = 0;
    float highest = 0;
    bool is_finite = true;

    float peak() const { return highest > -lowest ? highest : -lowest; }
    void include(const Range& other);
};
Range range_of(std::span<const float> values);

double sum_of(std::span<const float> values);

/// Adds 1 to `middle[round(value * scale)]` for each value, but for those that round to 0.
void count_values(std::span<const float> values, double scale, std::uint64_t* middle);

/// A float's key is its exponent and its first fraction bits, so keys rise with the logarithm of the magnitude.
inline constexpr int key_fraction_bits = 3;
inline constexpr int key_shift = 23 - key_fraction_bits;
/// Adds 1 to `counts[2 * (key - first_key) + sign]` for each value, but for those with a key below `first_key`.
void count_keys(std::span<const float> values, std::int32_t first_key, std::uint32_t* counts);

/// SiLU and hard swish, in which mobile networks would otherwise spend most of their calibration.
inline bool has_fast_kernel(const numeric::UnaryFunction& function) {
    return function.kind == numeric::UnaryKind::silu || function.kind == numeric::UnaryKind::hard_swish;
}
void apply_function(const numeric::UnaryFunction& function, std::span<float> values);

/// Sums over a signal and over the noise that a copy of it has gained.
struct Comparison {
    double signal = 0;
    double noise = 0;
    double cross = 0;

    void add(std::span<const float> original, std::span<const float> copy);
    /// 0 if either is all zero.
    double cosine() const;
    /// Within 200 dB either way, so that an exact copy has a number too.
    double sqnr_db() const;
};

/// Sums of products whose right operand is a set of overlapping rows:
/// `sums[r * columns + c]` is the sum over t of `weights[r * terms + t] * values[offsets[t] + c]`.
/// `columns` is a multiple of `column_multiple`.
inline constexpr std::int64_t column_multiple = 16;
void multiply_rows(std::span<const float> weights, std::span<const std::int64_t> offsets, const float* values,
                   std::int64_t columns, float* sums);

}  // namespace qboard::quant
