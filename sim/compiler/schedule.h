#pragma once

#include <functional>
#include <optional>

#include "models/cost/cost_model.h"
#include "sim/compiler/layout/view.h"
#include "sim/compiler/mapping/mapping.h"
#include "sim/graph/plan.h"

namespace qboard::compiler {

/// Where one layer's data lives and how the layer is tiled.
struct LayerSchedule {
    /// Its output for a whole batch, which is axis 0.
    View home;
    /// The layer that owns the bytes of `home`. A Reshape that moves nothing shares its input's.
    graph::LayerId owner = 0;
    /// The task that runs it. Inputs, constants and layers that move nothing have none.
    std::optional<std::size_t> task;
    std::optional<Mapping> mapping;
    /// An earlier layer like it, whose figures it takes instead of running; see `limit_tiles`.
    std::optional<graph::LayerId> repeats;
    /// In DRAM.
    std::uint64_t weights_address = 0;
    std::uint64_t parameters_address = 0;
};

/// Layers that share their tiles: one layer, and the elementwise layers that are fused into it. Each reads the one
/// before it, and only the last one's output is stored.
struct Task {
    std::vector<graph::LayerId> layers;

    graph::LayerId head() const { return layers.front(); }
    graph::LayerId last() const { return layers.back(); }
};

/// Tasks that run together, with their buffers.
struct Stage {
    std::size_t first_task = 0;
    std::size_t end_task = 0;
    /// The scratchpad bytes that its tiles may take. The rest holds tensors that stay on chip.
    isa::Buffer workspace;
};

/// Every decision that the compiler makes. It depends on widths alone, so it serves any calibration of its plan.
struct Schedule {
    /// Its board has the accumulator's width filled in.
    cost::CostModel model;
    std::int64_t batch = 1;
    std::vector<LayerSchedule> layers;
    /// Both in the order in which they run.
    std::vector<Task> tasks;
    std::vector<Stage> stages;
    /// Where the host puts one layer's float weights, and their multipliers, while they are loaded.
    std::uint64_t staged_weights_address = 0;
    std::uint64_t staged_scales_address = 0;
    std::uint64_t dram_bytes = 0;

    const cost::BoardConfig& board() const { return model.config(); }
    std::span<const Task> tasks_of(const Stage& stage) const {
        return std::span(tasks).subspan(stage.first_task, stage.end_task - stage.first_task);
    }
    /// The layer on whose tiles this one runs, if that is another.
    std::optional<graph::LayerId> fused_into(graph::LayerId id) const;
    /// Whether a fused layer takes this one's output tile by tile, so that it has no home.
    bool stays_in_tiles(graph::LayerId id) const;
};

/// Tiles in one batch, beyond which a run would take hours.
inline constexpr double most_tiles = 30e6;

/// A plan and its schedule, for a batch of `samples`, which may fall short of the schedule's.
struct Context {
    const graph::Plan& plan;
    const Schedule& schedule;
    std::int64_t samples;

    const graph::Layer& layer(graph::LayerId id) const { return plan.graph.layers[id]; }
    /// The layer's output, in the plan's format.
    View output(graph::LayerId id) const;
};

/// Whether the board holds `Layer::weights` as codes, rather than as parameters or not at all.
bool has_stored_weights(const graph::Layer& layer);

/// Runs a program on a board without values, and returns its cycles.
using Stopwatch = std::function<double(const cost::BoardConfig&, const isa::Program&)>;

/// `runtime::compile` calls this with a stopwatch. Refuses a layer for which the board is too small, naming the layer
/// and what it needs.
Schedule compile(const graph::Plan& plan, cost::BoardConfig board, std::int64_t batch, const Stopwatch& stopwatch);

/// Refuses a plan whose sums could overflow an accumulator of fixed width.
void check_accumulator(const graph::Plan& plan, const cost::BoardConfig& board);

}  // namespace qboard::compiler
