#pragma once

#include "sim/compiler/stages/stage_estimate.h"

namespace qboard::compiler {

/// Cuts the tasks into stages, and chooses their stripes and the tensors that stay on chip, so that no stage needs over
/// `budget` bytes of scratchpad. It sets the schedule's stages, with the size of each one's room, the tasks' stripes,
/// and each home's space and ring, but no address. Returns false if a board without DRAM is too small.
bool partition(Schedule& schedule, const TaskGraph& graph, StageEstimate& estimate, double budget,
               bool allows_cascades);

}  // namespace qboard::compiler
