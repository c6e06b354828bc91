#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "models/numeric/scratch.h"
#include "models/numeric/tile.h"

// Between codes packed without gaps and one code a byte (up to 8 bits) or a word (wider).
namespace qboard::numeric {

/// The result lies in the tile itself or in `scratch`.
std::span<const std::uint8_t> unpack_narrow(const Tile& tile, Scratch& scratch);
std::span<const Code> unpack_wide(const Tile& tile, Scratch& scratch);

/// `codes` must have slack, and may have any bits above the format's. The narrow form overwrites them.
void pack(std::span<std::uint8_t> codes, const Tile& tile);
void pack(std::span<Code> codes, const Tile& tile);

}  // namespace qboard::numeric
