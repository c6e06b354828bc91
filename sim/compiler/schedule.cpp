#include "sim/compiler/schedule.h"

namespace qboard::compiler {

std::optional<graph::LayerId> Schedule::fused_into(graph::LayerId id) const {
    const std::optional<std::size_t> task = layers[id].task;
    if (!task || tasks[*task].head() == id) return std::nullopt;
    return tasks[*task].head();
}

bool Schedule::stays_in_tiles(graph::LayerId id) const {
    const std::optional<std::size_t> task = layers[id].task;
    return task && tasks[*task].last() != id;
}

View Context::output(graph::LayerId id) const {
    View view = schedule.layers[id].home;
    view.format = plan.layers[id].output.format;
    view.axes[0].count = view.axes[0].limit = samples;
    return view;
}

bool has_stored_weights(const graph::Layer& layer) {
    return layer.is<graph::Conv, graph::Dense, graph::Constant, graph::Embedding>();
}

}  // namespace qboard::compiler
