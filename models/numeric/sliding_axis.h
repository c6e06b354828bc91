#pragma once

#include <cstdint>

namespace qboard::numeric {

/// One spatial axis of a sliding window. Output `o` and tap `t` read input `o * stride + t * dilation - before`.
struct SlidingAxis {
    std::uint32_t inputs = 1;
    std::uint32_t outputs = 1;
    std::uint32_t taps = 1;
    std::uint32_t stride = 1;
    std::uint32_t dilation = 1;
    /// Pools only, which skip what lies outside the tile. A convolution finds its padding in the tile.
    std::int32_t before = 0;
};

}  // namespace qboard::numeric
