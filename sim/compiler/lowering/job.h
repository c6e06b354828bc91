#pragma once

#include "sim/compiler/emission/emitter.h"
#include "sim/compiler/lowering/workspace.h"
#include "sim/compiler/stages/work.h"

namespace qboard::compiler {

/// What a lowering works with: a region of a task, the room for its tiles, and the place for its commands.
struct Job : Work {
    Emitter& emitter;
    Workspace workspace;
};

/// Refuses the layer unless this many bytes of the workspace are free.
void require_workspace(const Job& job, double bytes);

/// Loads all of a layer's parameters into the workspace, for the rest of the job.
isa::Buffer load_parameters(Job& job, graph::LayerId id);

}  // namespace qboard::compiler
