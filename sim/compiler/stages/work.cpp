#include "sim/compiler/stages/work.h"

namespace qboard::compiler {
namespace {

View narrowed(View view, const Region& region) {
    view = sliced(std::move(view), 0, region.samples.first, region.samples.count);
    if (region.axis == 0) return view;
    return sliced(std::move(view), region.axis, region.positions.first, region.positions.count);
}

}  // namespace

View Work::output() const { return narrowed(context.output(task.last()), region); }

View Work::input_of(graph::LayerId reader, std::size_t index) const {
    const graph::Layer& layer = context.layer(reader);
    return narrowed(context.output(layer.inputs[index]), input_region(context.plan.graph, layer, index, region));
}

}  // namespace qboard::compiler
