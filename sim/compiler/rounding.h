#pragma once

#include <algorithm>
#include <cstdint>

namespace qboard::compiler {

constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr std::int64_t round_up(std::int64_t value, std::int64_t unit) { return ceil_div(value, unit) * unit; }

/// The tile size, at most `size`, that splits `extent` most evenly into as few tiles, in whole granules.
constexpr std::int64_t balanced(std::int64_t extent, std::int64_t size, std::int64_t granule = 1) {
    if (size >= extent) return extent;
    const std::int64_t whole_granules = std::max(granule, size / granule * granule);
    return std::min(extent, round_up(ceil_div(extent, ceil_div(extent, whole_granules)), granule));
}

}  // namespace qboard::compiler
