#include "sim/compiler/mapping/simulate_shortlist.h"

#include "sim/compiler/lowering/lowerings.h"
#include "sim/compiler/mapping/tile_search.h"

namespace qboard::compiler {
namespace {

using graph::LayerId;

/// Tiles that all rehearsals may run, shared by the layers' cycles. It holds their cost to a few milliseconds.
constexpr double budget_tiles = 1500;
/// What starting a program costs the host, in tiles.
constexpr double start_tiles = 4;
/// A layer with a smaller share of the network's cycles cannot gain enough to show.
constexpr double least_share = 0.08;
/// A layer is short if a tile takes fewer DRAM latencies than the first number, or the whole layer than the second.
constexpr double latencies_in_tile = 12;
constexpr double latencies_in_layer = 400;

isa::Program program_of_layer(const Context& context, LayerId id) {
    return [&context, id](isa::CommandSink& sink) {
        const std::uint32_t workspace_bytes = context.schedule.layers[id].workspace_bytes;
        Emitter emitter(sink, context.schedule.board());
        for (LayerId earlier = 0; earlier < id; ++earlier) emitter.end_layer(earlier);
        emitter.begin_stage(workspace_bytes, false);
        emitter.set_layer(id);
        Stage stage{context, emitter, id, Workspace(workspace_bytes, false)};
        lower_matrix(stage);
        emitter.end_layer(id);
        emitter.end_layer(id + 1);
    };
}

void rehearse(const Context& context, LayerId id, Mapping& mapping, double tiles, const Stopwatch& stopwatch) {
    const isa::Program program = program_of_layer(context, id);
    Mapping best = mapping;
    // A rival must win clearly, since the mapper's choice also weighed energy.
    double to_beat = stopwatch(context.schedule.board(), program) * 0.995;
    for (const Mapping& rival : TileSearch(context, id).shortlist()) {
        if (rival.steps + start_tiles > tiles || rival.cycles > to_beat * 1.08) continue;
        tiles -= rival.steps + start_tiles;
        mapping = rival;
        const double cycles = stopwatch(context.schedule.board(), program);
        if (cycles >= to_beat) continue;
        best = rival;
        to_beat = cycles * 0.998;
    }
    mapping = best;
}

}  // namespace

void rehearse_short_layers(const Context& context, Schedule& schedule, const Stopwatch& stopwatch) {
    double total_cycles = 0;
    for (const LayerSchedule& layer : schedule.layers) total_cycles += layer.mapping ? layer.mapping->cycles : 0;
    const double latency = schedule.model.price(isa::Transfer{.tile = {0, 1}}).latency;
    for (LayerId id = 0; id < schedule.layers.size(); ++id) {
        std::optional<Mapping>& mapping = schedule.layers[id].mapping;
        if (!mapping) continue;
        const double share = mapping->cycles / total_cycles;
        const bool is_short =
            mapping->cycles < latency * std::max(latencies_in_layer, latencies_in_tile * mapping->steps);
        if (is_short && share >= least_share && 3 * mapping->steps <= share * budget_tiles) {
            rehearse(context, id, *mapping, share * budget_tiles, stopwatch);
        }
    }
}

}  // namespace qboard::compiler
