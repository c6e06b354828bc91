#include "sim/compiler/stages/work.h"

namespace qboard::compiler {
namespace {

View within(View view, const Region& region) {
    view = sliced(std::move(view), 0, region.samples.first, region.samples.count);
    if (region.axis == 0) return view;
    return sliced(std::move(view), region.axis, region.positions.first, region.positions.count);
}

}  // namespace

View Work::output() const { return within(context.output(task.last()), region); }

View Work::input_of(graph::LayerId reader, std::size_t index) const {
    return within(context.input(reader, index), needed_region(context, reader, index, region));
}

std::vector<View> Work::inputs() const {
    std::vector<View> views(layer().inputs.size());
    for (std::size_t index = 0; index < views.size(); ++index) views[index] = input(index);
    return views;
}

Region needed_region(const Context& context, graph::LayerId id, std::size_t index, const Region& output) {
    if (context.schedule.layers[id].source) return output;
    return input_region(context.plan.graph, context.layer(id), index, output);
}

}  // namespace qboard::compiler
