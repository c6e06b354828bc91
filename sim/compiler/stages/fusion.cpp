#include "sim/compiler/stages/fusion.h"

#include <algorithm>

namespace qboard::compiler {
namespace {

using graph::LayerId;

/// Whether `id` can run on each output tile of `producer`.
bool can_fuse(const graph::Plan& plan, const std::vector<LayerId>& readers, LayerId producer, LayerId id) {
    const graph::Graph& graph = plan.graph;
    const graph::Layer& layer = graph.layers[id];
    const auto is_block_scaled = [&](LayerId tensor) { return plan.layers[tensor].output.format.is_block_scaled(); };
    return layer.is<graph::Unary, graph::Binary>() && readers == std::vector{id} &&
           layer.shape == graph.layers[producer].shape && !is_block_scaled(id) &&
           std::ranges::none_of(layer.inputs, is_block_scaled) &&
           std::ranges::count(graph.outputs, producer, &graph::Output::layer) == 0;
}

}  // namespace

void form_tasks(const Context& context, Schedule& schedule, Mapper& mapper) {
    const auto readers = context.plan.graph.consumers();
    const std::uint32_t room = schedule.board().scratchpad.bytes();
    for (LayerId id = 0; id < schedule.layers.size(); ++id) {
        const graph::Layer& layer = context.layer(id);
        const LayerSchedule& placed = schedule.layers[id];
        if (placed.task || placed.owner != id || layer.is<graph::Input, graph::Constant>()) continue;
        Task task{{id}};
        const LayerId next = id + 1;
        if (schedule.board().mapper.fuse && is_matrix_layer(layer) && next < schedule.layers.size() &&
            can_fuse(context.plan, readers[id], id, next)) {
            task.layers.push_back(next);
            if (!mapper.search({context, task}, room)) task.layers.pop_back();
        }
        for (const LayerId member : task.layers) schedule.layers[member].task = schedule.tasks.size();
        schedule.tasks.push_back(std::move(task));
    }
}

}  // namespace qboard::compiler
