#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// Holds a batch within `most_tiles`. If it has more, each layer that repeats an earlier one takes its figures and is
/// not run; if the rest still have more, it refuses. `context` refers to `schedule`, whose layers are mapped.
void limit_tiles(const Context& context, Schedule& schedule);

/// Refuses a schedule with such layers, for values and traces, which need every tile to run.
void require_every_tile(const graph::Plan& plan, const Schedule& schedule);

}  // namespace qboard::compiler
