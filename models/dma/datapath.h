#pragma once

#include "models/common/views.h"
#include "models/dma/commands.h"

// What the unit's commands do to bytes. Nothing here knows about time.
namespace qboard::isa {

/// `home` is the transfer's `home_range`.
void execute(const Transfer& command, ChipMemory memory, std::span<std::byte> home);

}  // namespace qboard::isa
