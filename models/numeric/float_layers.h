#pragma once

#include <span>

#include "models/numeric/tile.h"

namespace qboard::numeric {

/// The last step of a float32 layer: scales [any][columns] floats, adds their `float_bias`, clamps them, and writes
/// the nearest binary32. `Value` is `float` or `double`.
template <class Value>
void finish_floats(std::span<const Value> values, std::span<const ChannelScale> columns, Clamp clamp,
                   const Tile& target);

/// The same for a tile of floats.
void finish_floats(const Tile& source, std::span<const ChannelScale> columns, Clamp clamp, const Tile& target);

}  // namespace qboard::numeric
