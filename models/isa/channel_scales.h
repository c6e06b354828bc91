#pragma once

#include <cstddef>
#include <span>

#include "models/isa/operand.h"
#include "models/numeric/requantize.h"

namespace qboard::isa {

/// Bytes of one column's record: the bias as a sum of this type, the mantissa (4 bytes) and the shift (2 bytes).
constexpr std::uint32_t channel_scale_bytes(SumType type) {
    return (type == SumType::int128 ? 16 : type == SumType::int64 ? 8 : 4) + 6;
}

void write_channel_scale(SumType type, const numeric::ChannelScale& scale, std::span<std::byte> record);
numeric::ChannelScale read_channel_scale(SumType type, std::span<const std::byte> record);

}  // namespace qboard::isa
