#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "models/numeric/wide.h"
#include "models/quantization_unit/alu.h"

// The ALU's lanes, on the host's integer vectors. `alu.cpp` sets them up for a tile.
namespace qboard::alu {

/// A level between two passes through the lanes, when it has been scaled and has yet to be rounded. From the top: a
/// sign, its bit length in 16 bits, and its first 47 bits, the last of which is set if any were lost. Without their
/// signs, the words order as their magnitudes do.
enum class Unrounded : std::uint64_t {};

namespace unrounded {

inline constexpr int significand_bits = 47;
inline constexpr std::uint64_t significand_mask = (std::uint64_t{1} << significand_bits) - 1;
inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;
/// Lengths stop here on either side, far beyond every format and scale. A zero has the least.
inline constexpr int length_limit = 1 << 14;
inline constexpr int length_bias = 1 << 15;

inline Unrounded from(numeric::ExactLevel level) {
    if (level.value == 0) return Unrounded{std::uint64_t{length_bias - length_limit} << significand_bits};
    const int length = numeric::bit_length(numeric::magnitude_of(level.value));
    const numeric::UInt128 aligned = numeric::magnitude_of(level.value) << (128 - length);
    const auto kept = static_cast<std::uint64_t>(aligned >> (128 - significand_bits));
    const std::uint64_t field = std::clamp(length - level.shift, -length_limit, length_limit) + length_bias;
    return Unrounded{(level.value < 0 ? sign_bit : 0) | field << significand_bits | kept |
                     (aligned << significand_bits != 0 ? 1 : 0)};
}

inline numeric::ExactLevel magnitude_of(Unrounded level) {
    const auto bits = static_cast<std::uint64_t>(level) & ~sign_bit;
    return {bits & significand_mask, significand_bits + length_bias - static_cast<int>(bits >> significand_bits)};
}

/// Divides by 2^`places`, which are far fewer than `length_limit`.
inline Unrounded shifted_right(Unrounded level, std::int64_t places) {
    return Unrounded{static_cast<std::uint64_t>(level) - (places << significand_bits)};
}

}  // namespace unrounded

inline constexpr std::size_t most_lanes = 16;

/// What one pass through the lanes is told. `Word` is as wide as a lane.
template <class Word>
struct Pass {
    /// Element `i` takes entry `i % period` of each array. The period is at least `most_lanes`, and the arrays go on
    /// for that many more. Mantissas are below 2^31.
    const Word* negated_biases = nullptr;
    const Word* mantissas = nullptr;
    const Word* shifts = nullptr;
    std::size_t period = 0;
    /// Every mantissa is 1 and every bias 0, so the multiplier is bypassed.
    bool shifts_only = false;
    /// In lanes of 32 bits, sums move to the top of the word first, so that the product's high word has 30 bits or
    /// more.
    bool normalizes = false;

    numeric::Bounds bounds;
    numeric::Format format;

    /// One of the three is set, and has slack.
    std::uint8_t* bytes = nullptr;
    numeric::Code* words = nullptr;
    Unrounded* levels = nullptr;
};

/// Lanes of 64 bits take any format, and `std::int32_t`, `std::int64_t`, `Binary32` or `Unrounded` values.
/// Split in halves they take twice the elements, of 32 bits. They then keep the high word of each product, which is
/// enough for levels of up to 24 bits.
template <class Value, class Word>
Counts run_lanes(std::span<const Value> values, const Pass<Word>& pass);

}  // namespace qboard::alu
