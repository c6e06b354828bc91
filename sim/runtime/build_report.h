#pragma once

#include "sim/runtime/evaluation.h"

namespace qboard::runtime {

/// The contents of `report.json`. `board` is as the user set it; without `values`, the run was timing-only.
io::Node build_report(const Workload& workload, const cost::BoardConfig& board, const compiler::Schedule& schedule,
                      const Timing& timing, const Values* values);

}  // namespace qboard::runtime
