#pragma once

#include <cstdint>
#include <span>

#include "models/numeric/sliding_axis.h"
#include "models/numeric/tile.h"

namespace qboard::numeric {

struct Convolution {
    /// [images][rows.inputs][cols.inputs][groups][in_channels]
    Tile input;
    /// [rows.taps][cols.taps][in_channels][groups][out_channels]
    Tile weights;
    std::uint32_t images = 1;
    SlidingAxis rows;
    SlidingAxis cols;
    std::uint32_t groups = 1;
    std::uint32_t in_channels = 1;
    std::uint32_t out_channels = 1;
    /// Adds to the sums instead of replacing them.
    bool accumulates = false;
};

/// Levels that `convolve` takes have at most this many bits, block shift included.
inline constexpr int widest_level_bits = 52;

/// Writes [images][rows.outputs][cols.outputs][groups][out_channels] sums, which must have slack. `Sum` is `float`, or
/// whichever of `std::int32_t`, `std::int64_t` and `Int128` holds them, and they are then exact.
template <class Sum>
void convolve(const Convolution& convolution, std::span<Sum> sums);

}  // namespace qboard::numeric
