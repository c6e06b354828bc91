#pragma once

#include "models/common/views.h"
#include "models/format_controller/commands.h"

// What the unit's commands do to bytes. Nothing here knows about time.
namespace qboard::isa {

/// The format controller's registers.
struct ControllerState {
    numeric::Statistics statistics;
    float peak = 0;
};

void execute(const Inspect& command, ChipMemory memory, ControllerState& state);
numeric::Selection execute(const Select& command, ControllerState& state);

}  // namespace qboard::isa
