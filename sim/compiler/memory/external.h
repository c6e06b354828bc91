#pragma once

#include "sim/compiler/stages/task_graph.h"

namespace qboard::compiler {

/// Gives addresses outside the chip to the constants, to the tensors that are not on chip, and to what the host stages.
/// Refuses a network that the board's flash or DRAM cannot hold. `context` refers to `schedule`.
void allocate_external_memory(const Context& context, Schedule& schedule, const TaskGraph& graph);

}  // namespace qboard::compiler
