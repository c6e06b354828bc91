#include "sim/compiler/lowering/lowerings.h"
#include "sim/compiler/programs.h"

namespace qboard::compiler {
namespace {

void emit_inference(const Context& context, isa::CommandSink& sink) {
    const Schedule& schedule = context.schedule;
    Emitter emitter(sink, schedule.board());
    bool from_top = false;
    bool prefetches = false;
    for (const Stage& stage : schedule.stages) {
        const Task& task = schedule.tasks[stage.first_task];
        if (schedule.layers[task.head()].repeats) continue;
        emitter.end_layers_below(task.head());
        emitter.begin_stage(stage.workspace.size, prefetches);
        Job job{{context, task}, emitter, Workspace(stage.workspace, from_top)};
        lower_task(job);
        from_top = !from_top;
        // Nothing hides behind a conversion, so a layer on its own costs the same whatever its input's format.
        prefetches = schedule.board().mapper.prefetch && !job.layer().is<graph::Convert>();
    }
    emitter.end_layers_below(schedule.layers.size());
}

}  // namespace

isa::Program inference_program(const Context& context) {
    return [context](isa::CommandSink& sink) { emit_inference(context, sink); };
}

}  // namespace qboard::compiler
