#include "sim/compiler/mapping/simulate_shortlist.h"

#include "sim/compiler/lowering/lowerings.h"
#include "sim/compiler/mapping/tile_search.h"

namespace qboard::compiler {
namespace {

/// Tiles that all these simulations may run, shared by the layers' cycles. It holds their cost to a few milliseconds.
constexpr double budget_tiles = 1500;
/// What starting a program costs the host, in tiles.
constexpr double start_tiles = 4;
/// A layer's share of the budget must pay for this many runs: the mapper's choice, and two rivals.
constexpr double fewest_runs = 3;
/// A layer with a smaller share of the network's cycles cannot gain enough to show.
constexpr double least_share = 0.08;
/// A layer is short if a tile takes fewer DRAM latencies than the first number, or the whole layer than the second.
/// Above both, a latency that the estimate misplaces moves the total by well under a percent.
constexpr double latencies_in_tile = 12;
constexpr double latencies_in_layer = 400;
/// A rival must win clearly, since the mapper's choice also weighed energy; a later rival need only beat it a little.
constexpr double margin_over_choice = 0.995;
constexpr double margin_over_rival = 0.998;
/// A rival that is predicted further behind than this is beyond the estimate's usual error.
constexpr double largest_error = 1.08;

isa::Program program_of(const Work& work, const Stage& stage) {
    return [&work, &stage](isa::CommandSink& sink) {
        Emitter emitter(sink, work.context.schedule.board());
        emitter.end_layers_below(work.id());
        emitter.begin_stage(stage.workspace.size, false);
        Job job{work, emitter, Workspace(stage.workspace, false)};
        lower_task(job);
        emitter.end_layers_below(work.task.last() + 1);
    };
}

/// `mapping` is the schedule's own, which the program reads.
void simulate_shortlist(const Work& work, const Stage& stage, Mapping& mapping, double tiles,
                        const Stopwatch& stopwatch) {
    const cost::BoardConfig& board = work.context.schedule.board();
    const isa::Program program = program_of(work, stage);
    Mapping best = mapping;
    double to_beat = stopwatch(board, program) * margin_over_choice;
    for (const Mapping& rival : TileSearch(work, stage.workspace.size).shortlist()) {
        if (rival.steps + start_tiles > tiles || rival.cycles > to_beat * largest_error) continue;
        tiles -= rival.steps + start_tiles;
        mapping = rival;
        const double cycles = stopwatch(board, program);
        if (cycles >= to_beat) continue;
        best = rival;
        to_beat = cycles * margin_over_rival;
    }
    mapping = best;
}

}  // namespace

void simulate_shortlists(const Context& context, Schedule& schedule, const Stopwatch& stopwatch) {
    double total_cycles = 0;
    for (const LayerSchedule& layer : schedule.layers) total_cycles += layer.mapping ? layer.mapping->cycles : 0;
    const double latency = schedule.model.price(isa::Transfer{.tile = {0, 1}}).latency;

    for (const Stage& stage : schedule.stages) {
        const Task& task = schedule.tasks[stage.first_task];
        std::optional<Mapping>& mapping = schedule.layers[task.head()].mapping;
        if (!mapping) continue;
        const double share = mapping->cycles / total_cycles;
        const bool is_short =
            mapping->cycles < latency * std::max(latencies_in_layer, latencies_in_tile * mapping->steps);
        if (is_short && share >= least_share && fewest_runs * mapping->steps <= share * budget_tiles) {
            simulate_shortlist({context, task}, stage, *mapping, share * budget_tiles, stopwatch);
        }
    }
}

}  // namespace qboard::compiler
