#include "models/numeric/requantize.h"

#include <algorithm>
#include <cmath>

#include "models/numeric/wide.h"

namespace qboard::numeric {
namespace {

constexpr int mantissa_length = 31;

Encoded encode_integer(const Format& format, bool negative, UInt128 magnitude, int shift) {
    const UInt128 rounded = round_shift(magnitude, shift, format.rounding);
    const UInt128 limit = negative ? -lowest_level(format) : highest_level(format);
    const auto level = static_cast<std::int64_t>(std::min(rounded, limit));
    return {static_cast<Code>((negative ? -level : level) + format.zero_point) & code_mask(format.bits),
            rounded > limit};
}

Encoded encode_minifloat(const Format& format, bool negative, UInt128 magnitude, int shift) {
    if (magnitude == 0) return {};
    const int binade = std::max(0, bit_length(magnitude) - 1 - shift - format.mantissa_bits());
    const UInt128 rounded =
        (UInt128(binade) << format.mantissa_bits()) + round_shift(magnitude, shift + binade, format.rounding);
    const auto code = static_cast<Code>(std::min<UInt128>(rounded, format.highest_code()));
    const bool has_sign = negative && (code != 0 || format.has_negative_zero());
    return {code | (has_sign ? Code{1} << (format.bits - 1) : 0), rounded > code};
}

/// Whether `value / 2^shift` is below a whole number.
bool is_below(Int128 value, int shift, Int128 bound) {
    if (shift > 0) return (value >> std::min(shift, 127)) < bound;
    const auto magnitude = static_cast<Int128>(round_shift(magnitude_of(value), shift));
    return (value < 0 ? -magnitude : magnitude) < bound;
}

/// `terms * G_input * G_weights`, or nothing if that passes 127 bits.
std::optional<UInt128> largest_sum(std::uint64_t terms, const Format& input, const Format& weights) {
    Int128 sum = 0;
    if (__builtin_mul_overflow(Int128{largest_magnitude(input)} * largest_magnitude(weights), terms, &sum)) return {};
    return sum;
}

}  // namespace

Multiplier multiplier_for(double ratio) {
    if (!(ratio > 0)) return {0, 0};
    int exponent = 0;
    const double fraction = std::frexp(std::min(ratio, std::numeric_limits<double>::max()), &exponent);
    const auto mantissa = static_cast<std::uint32_t>(std::ceil(fraction * 0x1p31));
    if (mantissa >> mantissa_length != 0) return {mantissa / 2, mantissa_length - exponent - 1};
    return {mantissa, mantissa_length - exponent};
}

double ratio_of(Multiplier multiplier) { return std::ldexp(multiplier.mantissa, -multiplier.shift); }

Encoded encode(const Format& format, Int128 value, int shift) {
    return format.kind == FormatKind::minifloat ? encode_minifloat(format, value < 0, magnitude_of(value), shift)
                                                : encode_integer(format, value < 0, magnitude_of(value), shift);
}

ExactLevel scale_exactly(Int128 sum, Multiplier multiplier, Clamp clamp) {
    const ExactLevel level = multiply_exactly(sum, multiplier);
    constexpr double beyond_levels = 0x1p62;
    if (clamp.lowest > -beyond_levels) {
        const auto lowest = static_cast<std::int64_t>(std::min(clamp.lowest, beyond_levels));
        if (is_below(level.value, level.shift, lowest)) return {lowest, 0};
    }
    if (clamp.highest < beyond_levels) {
        const auto highest = static_cast<std::int64_t>(std::max(clamp.highest, -beyond_levels));
        if (is_below(-level.value, level.shift, -highest)) return {highest, 0};
    }
    return level;
}

Encoded requantize(const Format& format, Int128 sum, Multiplier multiplier, Clamp clamp) {
    const ExactLevel level = scale_exactly(sum, multiplier, clamp);
    return encode(format, level.value, level.shift);
}

EncodedBlock encode_block(const Format& format, std::span<const ExactLevel> levels, std::span<Code> codes) {
    const int element_length = bit_length(highest_level(format));
    int shift = 0;
    for (const ExactLevel& level : levels) {
        if (level.value == 0) continue;
        shift = std::max(shift, bit_length(magnitude_of(level.value)) - level.shift - element_length);
    }
    EncodedBlock block{static_cast<std::uint8_t>(std::min<int>(shift, format.block_shift_limit))};
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const Encoded element = encode(format, levels[i].value, levels[i].shift + block.shift);
        codes[i] = element.code;
        block.saturated += element.saturated ? 1 : 0;
    }
    return block;
}

int accumulator_bits(std::uint64_t terms, const Format& input, const Format& weights, UInt128 largest_bias) {
    const auto sum = largest_sum(terms, input, weights);
    if (sum && bit_length(largest_bias) < 128) return bit_length(*sum + largest_bias) + 1;
    return std::max(
        129, bit_length(terms) + bit_length(largest_magnitude(input)) + bit_length(largest_magnitude(weights)) + 1);
}

UInt128 bias_limit(std::uint64_t terms, const Format& input, const Format& weights) {
    return std::max(UInt128{1} << 30, largest_sum(terms, input, weights).value_or(UInt128{1} << 127));
}

}  // namespace qboard::numeric
