#pragma once

#include "sim/compiler/mapping/mapper.h"

namespace qboard::compiler {

/// Moves tensors from DRAM to the top of the scratchpad wherever the layers that they outlive are expected to gain
/// from it in all, and shrinks those layers' workspaces. `context` refers to `schedule`, whose layers are mapped.
void keep_tensors_on_chip(const Context& context, Schedule& schedule, Mapper& mapper);

}  // namespace qboard::compiler
