#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/quantization_unit/channel_scales.h"
#include "sim/compiler/layout/layout.h"
#include "sim/compiler/lowering/parameters.h"
#include "sim/compiler/mapping/matrix_problem.h"
#include "sim/compiler/mapping/simulate_shortlist.h"
#include "sim/compiler/mapping/tile_search.h"
#include "sim/compiler/memory/residency.h"
#include "sim/compiler/schedule.h"
#include "sim/compiler/stages/fusion.h"
#include "sim/compiler/stages/repeated_layers.h"

namespace qboard::compiler {
namespace {

using graph::Layer;
using graph::LayerId;

/// Elements of one tensor for a whole batch, up to which its bits can be addressed.
constexpr double most_batch_elements = 0x1p44;

/// Each task is a stage of its own, with the whole scratchpad until tensors move in.
void map_tasks(const Context& context, Schedule& schedule, Mapper& mapper) {
    const std::uint32_t room = schedule.board().scratchpad.bytes();
    for (std::size_t index = 0; index < schedule.tasks.size(); ++index) {
        schedule.stages.push_back({index, index + 1, {0, room}});
        const Work work{context, schedule.tasks[index]};
        if (!is_matrix_layer(work.layer())) continue;
        if (!(schedule.layers[work.id()].mapping = mapper.search(work, room))) TileSearch(work, room).refuse();
    }
}

/// Gives everything in DRAM a place of its own. Places start on a row of any part, so no layer's cycles depend on
/// the sizes of the layers before it.
void place_in_dram(const Context& context, Schedule& schedule) {
    const auto take = [&](std::uint64_t bytes) {
        constexpr std::int64_t alignment = 4096;
        return std::exchange(schedule.dram_bytes, schedule.dram_bytes + round_up(bytes, alignment));
    };
    std::uint64_t most_weights = 0;
    std::uint64_t most_channels = 0;
    for (LayerId id = 0; id < schedule.layers.size(); ++id) {
        const Layer& layer = context.layer(id);
        LayerSchedule& placed = schedule.layers[id];
        if (placed.owner != id) {
            placed.home.address = schedule.layers[placed.owner].home.address;
        } else if (placed.home.space == isa::Space::dram && !schedule.stays_in_tiles(id)) {
            placed.home.move_to(isa::Space::dram, take(placed.home.tile_bytes()));
        }
        placed.parameters_address = take(parameter_bytes(context.plan, id));
        if (!has_stored_weights(layer)) continue;
        const std::uint64_t weights = graph::elements_of(layer.weights.shape());
        most_weights = std::max(most_weights, weights);
        if (placed.mapping) {
            placed.weights_address =
                take(MatrixProblem({context, Task{{id}}}).stored_weight_bytes(placed.mapping->tile));
            most_channels = std::max<std::uint64_t>(most_channels, layer.weights.shape()[0]);
        } else if (layer.is<graph::Embedding>()) {
            placed.weights_address = take(isa::packed_bytes(weights, placed.home.format.bits));
        }
    }
    schedule.staged_weights_address = take(most_weights * sizeof(float));
    schedule.staged_scales_address = take(most_channels * isa::channel_scale_bytes(isa::SumType::int32));
}

}  // namespace

void check_accumulator(const graph::Plan& plan, const cost::BoardConfig& board) {
    if (!board.accumulator.bits) return;
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        const int needed = plan.layers[id].needed_accumulator_bits;
        if (needed <= *board.accumulator.bits) continue;
        graph::refuse(plan.graph.layers[id],
                      fmt::format("its sums need {0} bits, and the accumulator has {1}; set board.accumulator.bits to "
                                  "{0} or auto, or use narrower formats",
                                  needed, *board.accumulator.bits));
    }
}

Schedule compile(const graph::Plan& plan, cost::BoardConfig board, std::int64_t batch, const Stopwatch& stopwatch) {
    check_accumulator(plan, board);
    int widest = 32;
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        widest = std::max(widest, plan.layers[id].accumulator_bits);
        if (static_cast<double>(graph::elements_of(plan.graph.layers[id].shape)) * batch > most_batch_elements) {
            graph::refuse(plan.graph.layers[id],
                          "its output for one batch has over 2^44 elements; use a smaller batch");
        }
    }
    board.accumulator.bits = board.accumulator.bits.value_or(widest);

    Schedule schedule{.model = cost::CostModel(board), .batch = batch, .layers = lay_out(plan, batch)};
    const Context context{plan, schedule, batch};
    Mapper mapper;
    form_tasks(context, schedule, mapper);
    map_tasks(context, schedule, mapper);
    if (board.mapper.keep_on_chip) keep_tensors_on_chip(context, schedule, mapper);

    limit_tiles(context, schedule);
    if (board.mapper.objective == cost::Objective::cycles) simulate_shortlists(context, schedule, stopwatch);
    place_in_dram(context, schedule);
    return schedule;
}

}  // namespace qboard::compiler
