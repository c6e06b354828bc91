#include "sim/compiler/stages/repeated_layers.h"

#include <fmt/core.h>

#include <map>

#include "sim/compiler/lowering/tiling.h"
#include "sim/compiler/mapping/matrix_problem.h"

namespace qboard::compiler {
namespace {

using graph::LayerId;

/// Equal for layers with the same commands but for addresses. Empty for the kinds that are not compared.
std::vector<std::int64_t> signature_of(const Context& context, LayerId id) {
    const LayerSchedule& placed = context.schedule.layers[id];
    std::vector<std::int64_t> numbers;
    if (placed.mapping) {
        numbers = MatrixProblem(context, id).signature();
        numbers.insert(numbers.end(), placed.mapping->tile.begin(), placed.mapping->tile.end());
    } else if (context.layer(id).is<graph::Convert>()) {
        for (const View& view : {context.input(id), context.output(id)}) {
            numbers.insert(numbers.end(), {view.format.bits, static_cast<std::int64_t>(view.format.kind),
                                           view.space == isa::Space::dram});
            for (const Axis& axis : view.axes) numbers.insert(numbers.end(), {axis.count, axis.stride});
        }
    }
    if (!numbers.empty()) numbers.push_back(placed.workspace_bytes);
    return numbers;
}

double tiles_of(const LayerSchedule& layer) { return layer.mapping && !layer.twin ? layer.mapping->steps : 0; }

}  // namespace

void limit_tiles(const Context& context, Schedule& schedule) {
    double all_tiles = 0;
    for (const LayerSchedule& layer : schedule.layers) all_tiles += tiles_of(layer);
    if (all_tiles <= most_tiles) return;

    std::map<std::vector<std::int64_t>, LayerId> firsts;
    double tiles = 0;
    for (LayerId id = 0; id < schedule.layers.size(); ++id) {
        LayerSchedule& layer = schedule.layers[id];
        const auto [first, is_new] = firsts.try_emplace(signature_of(context, id), id);
        if (!is_new && !first->first.empty()) {
            layer.twin = first->second;
            if (schedule.has_fused_successor(id)) schedule.layers[id + 1].twin = first->second + 1;
        }
        check_tile_count(context.layer(id), tiles += tiles_of(layer));
    }
}

void require_every_tile(const graph::Plan& plan, const Schedule& schedule) {
    for (LayerId id = 0; id < schedule.layers.size(); ++id) {
        if (!schedule.layers[id].twin) continue;
        graph::refuse(
            plan.graph.layers[id],
            fmt::format("the batch has over {:.3g} tiles on this board, the limit for values and traces; run it "
                        "timing-only and untraced, or use a larger scratchpad and accumulator",
                        most_tiles));
    }
}

}  // namespace qboard::compiler
