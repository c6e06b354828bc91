#pragma once

#include <cstdint>

namespace qboard::board {

/// Timing mode drops the memories' contents and the arithmetic, and nothing else.
enum class Mode : std::uint8_t { timing, values };

}  // namespace qboard::board
