#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// A task, narrowed to a region of its output. Its views start at the region, so the mapper and the lowerings treat it
/// as they would a whole layer of that size.
struct Work {
    const Context& context;
    const Task& task;
    Region region{.samples = {0, context.samples}};

    graph::LayerId id() const { return task.head(); }
    const graph::Layer& layer() const { return context.layer(id()); }
    const graph::LayerPlan& numbers() const { return context.plan.layers[id()]; }
    const LayerSchedule& placement() const { return context.schedule.layers[id()]; }

    /// What the task stores.
    View output() const;
    /// An input of the first layer, or of any.
    View input(std::size_t index = 0) const { return input_of(id(), index); }
    View input_of(graph::LayerId reader, std::size_t index) const;
    std::vector<View> inputs() const;
    /// Of a Conv or Pool.
    graph::Window window() const { return window_between(context.plan.graph, layer(), region); }
};

/// The region of `Context::input` that a region of the layer's output needs.
Region needed_region(const Context& context, graph::LayerId id, std::size_t index, const Region& output);

}  // namespace qboard::compiler
