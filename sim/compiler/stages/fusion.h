#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// Groups the layers that compute or move something into tasks. An elementwise layer that alone reads a product's task
/// joins it, if their tiles fit the scratchpad together. A task runs where its last layer stands, when all of its
/// operands are ready. `context` refers to `schedule`, which is laid out.
void form_tasks(const Context& context, Schedule& schedule);

}  // namespace qboard::compiler
