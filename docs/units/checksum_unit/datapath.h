#pragma once

#include "models/checksum_unit/commands.h"
#include "models/common/views.h"

namespace qboard::isa {

void execute(const Checksum& command, ChipMemory memory);

}  // namespace qboard::isa
