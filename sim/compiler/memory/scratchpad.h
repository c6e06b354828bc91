#pragma once

#include "sim/compiler/stages/task_graph.h"

namespace qboard::compiler {

/// Gives an address below `bytes` to each tensor that stays on chip, each rolling buffer and each task's held
/// constants. Each stage's room becomes the largest range that is left, which may fall short of its size so far.
/// Returns false if something finds no place.
bool allocate_scratchpad(Schedule& schedule, const TaskGraph& graph, std::uint32_t bytes);

}  // namespace qboard::compiler
