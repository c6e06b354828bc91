#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "models/numeric/requantize.h"

// Whole tiles to levels and back, on vector instructions, with the results of the scalar functions.
namespace qboard::numeric {

/// Packed codes in memory. `kernel_slack_bytes` past them may be read.
struct Tile {
    Format format;
    std::size_t elements = 0;
    std::byte* codes = nullptr;
    /// MX only. The tile is [any][block_axis][block_inner], and has a shift byte for each 32 along `block_axis`.
    std::byte* shifts = nullptr;
    std::size_t block_axis = 1;
    std::size_t block_inner = 1;
};

/// Calls `visit(first element, rows, first shift)` for each run of up to 32 rows of `block_inner` elements.
template <class Visit>
void for_each_block_row(const Tile& tile, Visit visit) {
    std::byte* shifts = tile.shifts;
    for (std::size_t start = 0; start < tile.elements; start += tile.block_axis * tile.block_inner) {
        for (std::size_t row = 0; row < tile.block_axis; row += block_size, shifts += tile.block_inner) {
            const std::size_t left = tile.block_axis - row;
            visit(start + row * tile.block_inner, left < block_size ? left : block_size, shifts);
        }
    }
}

/// Elements that an output format could not hold.
struct Exceptions {
    std::uint64_t saturated = 0;
    std::uint64_t invalid = 0;
};

/// Whether `std::int16_t` holds every level of a format.
bool has_short_levels(const Format& format);

/// Writes every level, block shift included, or every float. Binary64 holds the levels of any format exactly.
/// `Level` is `std::int16_t` or `std::int32_t` (where the levels fit), `std::int64_t`, `float` or `double`.
template <class Level>
void decode_tile(const Tile& tile, std::span<Level> levels);

/// Requantizes [any][columns] values, each with its column's scale; one scale serves them all. A float32 tile takes
/// the nearest floats instead. `Value` is `std::int32_t`, `std::int64_t`, `Int128`, `float`,
/// or `double` within the range of a float.
template <class Value>
Exceptions encode_tile(std::span<const Value> values, std::span<const ChannelScale> columns, Clamp clamp,
                       const Tile& tile);

/// From any format to any other but float64, with the columns' multipliers.
Exceptions convert_tile(const Tile& source, std::span<const ChannelScale> columns, Clamp clamp, const Tile& target);

}  // namespace qboard::numeric
