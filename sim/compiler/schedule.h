#pragma once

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
    /// It runs on each tile of the layer before it, whose output is never stored.
    bool is_fused = false;
    /// The scratchpad below this is for tiles; above it are tensors that stay on chip.
    std::uint32_t workspace_bytes = 0;
    std::optional<Mapping> mapping;
    /// An earlier layer like it, whose figures it takes instead of running; see `limit_tiles`.
    std::optional<graph::LayerId> twin;
    /// In DRAM.
    std::uint64_t weights_address = 0;
    std::uint64_t parameters_address = 0;
};

/// Every decision that the compiler makes. It depends on widths alone, so it serves any calibration of its plan.
struct Schedule {
    /// Its board has the accumulator's width filled in.
    cost::CostModel model;
    std::int64_t batch = 1;
    std::vector<LayerSchedule> layers;
    /// Where the host puts one layer's float weights, and their multipliers, while they are loaded.
    std::uint64_t staged_weights_address = 0;
    std::uint64_t staged_scales_address = 0;
    std::uint64_t dram_bytes = 0;

    const cost::BoardConfig& board() const { return model.config(); }
    bool has_fused_successor(graph::LayerId id) const { return id + 1 < layers.size() && layers[id + 1].is_fused; }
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
    View input(graph::LayerId id, std::size_t index = 0) const { return output(layer(id).inputs[index]); }
    /// With the batch first.
    graph::Shape shape(graph::LayerId id) const;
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
