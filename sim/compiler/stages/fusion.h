#pragma once

#include "sim/compiler/mapping/mapper.h"

namespace qboard::compiler {

/// Groups the layers that compute or move something into tasks. An elementwise layer that alone reads a product joins
/// the product's task, if their tiles fit the scratchpad together. `context` refers to `schedule`.
void form_tasks(const Context& context, Schedule& schedule, Mapper& mapper);

}  // namespace qboard::compiler
