#pragma once

#include "sim/io/node.h"

namespace qboard::io {

/// Lays one value over the others. `key` is `board.KEY` or `quant.KEY`, and was written at `place`.
void set_override(Overrides& overrides, std::string_view key, const Place& place, const Node& value);

}  // namespace qboard::io
