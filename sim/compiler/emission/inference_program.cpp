#include "sim/compiler/lowering/lowerings.h"
#include "sim/compiler/programs.h"

namespace qboard::compiler {
namespace {

void lower_layer(Stage& stage) {
    std::visit(
        [&]<class Op>(const Op& op) {
            if constexpr (requires { lower(stage, op); }) {
                lower(stage, op);
            } else if (stage.placement().mapping) {
                lower_matrix(stage);
            } else {
                lower_elementwise(stage);
            }
        },
        stage.layer().op);
}

void emit_inference(const Context& context, isa::CommandSink& sink) {
    const Schedule& schedule = context.schedule;
    Emitter emitter(sink, schedule.board());
    bool from_top = false;
    bool prefetches = false;
    for (graph::LayerId id = 0; id < schedule.layers.size(); ++id) {
        const LayerSchedule& placed = schedule.layers[id];
        const graph::Layer& layer = context.layer(id);
        if (placed.owner == id && !placed.is_fused && !placed.twin && !layer.is<graph::Input, graph::Constant>()) {
            emitter.begin_stage(placed.workspace_bytes, prefetches);
            emitter.set_layer(id);
            Stage stage{context, emitter, id, Workspace(placed.workspace_bytes, from_top)};
            lower_layer(stage);
            from_top = !from_top;
            // Nothing hides behind a conversion, so a layer on its own costs the same whatever its input's format.
            prefetches = schedule.board().mapper.prefetch && !layer.is<graph::Convert>();
        }
        emitter.end_layer(id);
    }
}

}  // namespace

isa::Program inference_program(const Context& context) {
    return [context](isa::CommandSink& sink) { emit_inference(context, sink); };
}

}  // namespace qboard::compiler
