#include "sim/compiler/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/isa/channel_scales.h"
#include "sim/compiler/layout/layout.h"
#include "sim/compiler/lowering/parameters.h"
#include "sim/compiler/mapping/matrix_problem.h"
#include "sim/compiler/mapping/simulate_shortlist.h"
#include "sim/compiler/mapping/tile_search.h"
#include "sim/compiler/memory/residency.h"
#include "sim/compiler/stages/repeated_layers.h"

namespace qboard::compiler {
namespace {

using graph::Layer;
using graph::LayerId;

/// Elements of one tensor for a whole batch, up to which its bits can be addressed.
constexpr double most_batch_elements = 0x1p44;

/// Whether the layer can run on each output tile of the one before it.
bool can_fuse(const graph::Plan& plan, const std::vector<std::vector<LayerId>>& consumers, LayerId id) {
    const graph::Graph& graph = plan.graph;
    const Layer& layer = graph.layers[id];
    if (id == 0 || !layer.is<graph::Unary, graph::Binary>() || !is_matrix_layer(graph.layers[id - 1])) return false;
    const auto is_block_scaled = [&](LayerId tensor) { return plan.layers[tensor].output.format.is_block_scaled(); };
    return consumers[id - 1] == std::vector{id} && layer.shape == graph.layers[id - 1].shape && !is_block_scaled(id) &&
           std::ranges::none_of(layer.inputs, is_block_scaled) &&
           std::ranges::count(graph.outputs, id - 1, &graph::Output::layer) == 0;
}

void map_layers(const Context& context, Schedule& schedule, Mapper& mapper) {
    const auto consumers = context.plan.graph.consumers();
    for (LayerId id = 0; id < schedule.layers.size(); ++id) {
        if (!is_matrix_layer(context.layer(id))) continue;
        std::optional<Mapping>& mapping = schedule.layers[id].mapping;
        if (schedule.board().mapper.fuse && id + 1 < schedule.layers.size() &&
            can_fuse(context.plan, consumers, id + 1)) {
            schedule.layers[id + 1].is_fused = true;
            mapping = mapper.search(id);
            schedule.layers[id + 1].is_fused = mapping.has_value();
        }
        if (!mapping) mapping = mapper.search(id);
        if (!mapping) TileSearch(context, id).refuse();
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
        } else if (placed.home.space == isa::Space::dram && !schedule.has_fused_successor(id)) {
            placed.home.move_to(isa::Space::dram, take(placed.home.tile_bytes()));
        }
        placed.parameters_address = take(parameter_bytes(context.plan, id));
        if (!has_stored_weights(layer)) continue;
        const std::uint64_t weights = graph::elements_of(layer.weights.shape());
        most_weights = std::max(most_weights, weights);
        if (placed.mapping) {
            placed.weights_address = take(MatrixProblem(context, id).stored_weight_bytes(placed.mapping->tile));
            most_channels = std::max<std::uint64_t>(most_channels, layer.weights.shape()[0]);
        } else if (layer.is<graph::Embedding>()) {
            placed.weights_address = take(isa::packed_bytes(weights, placed.home.format.bits));
        }
    }
    schedule.staged_weights_address = take(most_weights * sizeof(float));
    schedule.staged_scales_address = take(most_channels * isa::channel_scale_bytes(isa::SumType::int32));
}

}  // namespace

View Context::output(LayerId id) const {
    View view = schedule.layers[id].home;
    view.format = plan.layers[id].output.format;
    view.axes[0].count = view.axes[0].limit = samples;
    return view;
}

graph::Shape Context::shape(LayerId id) const {
    graph::Shape shape = layer(id).shape;
    shape.insert(shape.begin(), samples);
    return shape;
}

bool has_stored_weights(const Layer& layer) {
    return layer.is<graph::Conv, graph::Dense, graph::Constant, graph::Embedding>();
}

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
    for (LayerSchedule& layer : schedule.layers) layer.workspace_bytes = board.scratchpad.bytes();
    const Context context{plan, schedule, batch};
    Mapper mapper(context);
    map_layers(context, schedule, mapper);
    if (board.mapper.keep_on_chip) keep_tensors_on_chip(context, schedule, mapper);

    limit_tiles(context, schedule);
    if (board.mapper.objective == cost::Objective::cycles) rehearse_short_layers(context, schedule, stopwatch);
    place_in_dram(context, schedule);
    return schedule;
}

}  // namespace qboard::compiler
