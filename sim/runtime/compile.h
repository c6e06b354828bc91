#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::runtime {

/// Compiles a plan for a board, with a simulation of that board to time the mapper's closest calls.
compiler::Schedule compile(const graph::Plan& plan, const cost::BoardConfig& board, std::int64_t batch);

}  // namespace qboard::runtime
