#pragma once

#include <bit>

#include "models/numeric/requantize.h"

// Bit counts, shifts and products of wide integers.
namespace qboard::numeric {

constexpr UInt128 magnitude_of(Int128 value) {
    return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value);
}

constexpr int bit_length(UInt128 value) {
    const auto high = static_cast<std::uint64_t>(value >> 64);
    return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
}

/// Bits of two's complement below the run of sign bits.
constexpr int significant_bits(Int128 value) { return bit_length(value ^ (value >> 127)); }

/// Every whole number of up to this many bits is a binary64 number.
inline constexpr int binary64_bits = 53;

/// For exponents of normal numbers.
constexpr double power_of_two(int exponent) { return std::bit_cast<double>(std::int64_t{exponent + 1023} << 52); }

inline constexpr int binary32_bits = 24;

/// `magnitude / 2^shift`, rounded, for a magnitude below 2^127. A left shift stops at 2^126, past every format.
constexpr UInt128 round_shift(UInt128 magnitude, int shift, Rounding rounding = Rounding::half_away) {
    if (magnitude == 0 || shift >= 128) return 0;
    if (shift <= 0) return bit_length(magnitude) - shift > 126 ? UInt128{1} << 126 : magnitude << -shift;
    if (const int excess = bit_length(magnitude) - binary32_bits;
        rounding == Rounding::half_even_binary32 && excess > 0 && excess < shift) {
        magnitude = round_shift(magnitude, excess, Rounding::half_even);
        shift -= excess;
    }
    const bool ties_down = rounding != Rounding::half_away && ((magnitude >> shift) & 1) == 0;
    return (magnitude + (UInt128{1} << (shift - 1)) - (ties_down ? 1 : 0)) >> shift;
}

/// Exact for a sum of up to 96 bits. Only quotients and products of very wide levels have more, and one sticky bit then
/// stands for what is dropped.
constexpr ExactLevel multiply_exactly(Int128 sum, Multiplier multiplier) {
    const int excess = significant_bits(sum) - 95;
    if (excess <= 0) return {sum * multiplier.mantissa, multiplier.shift};
    const Int128 kept = (sum >> excess) | ((sum & ((Int128{1} << excess) - 1)) != 0 ? 1 : 0);
    return {kept * multiplier.mantissa, multiplier.shift - excess};
}

}  // namespace qboard::numeric
