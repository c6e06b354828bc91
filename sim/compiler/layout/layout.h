#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// Decides which tensors are stored, and in what order of axes; the others become views of them. It sets `home`
/// and `source` of each layer, without addresses. Descriptors can read any order, so this affects cycles alone.
/// `schedule` has its board and batch.
void lay_out(const graph::Plan& plan, Schedule& schedule);

}  // namespace qboard::compiler
