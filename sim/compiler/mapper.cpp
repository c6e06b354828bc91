#include "sim/compiler/mapper.h"

#include <cmath>
#include <set>
#include <utility>

#include "sim/compiler/estimate.h"
#include "sim/compiler/tile_space.h"
#include "sim/compiler/tiling.h"

namespace qboard::compiler {
namespace {

/// Each held tile is a buffer that the emitter tracks, so their number is kept small.
constexpr double most_held_tiles = 32;

/// The plainest mapping of a tile, which needs the least scratchpad.
Mapping single_buffered(const Extents& tile) {
    return {.tile = tile, .double_buffers_tiles = false, .double_buffers_sums = false};
}

class Search {
public:
    Search(const Context& context, graph::LayerId id)
        : model_(context.schedule.model),
          problem_(context, id),
          room_(Workspace(context.schedule.layers[id].workspace_bytes, false).free_bytes()),
          words_(model_.config().accumulator.words()) {}

    MatrixProblem& problem() { return problem_; }
    const std::optional<Mapping>& best() const { return best_; }

    void run(const TileSpace& space, isa::Dataflow dataflow) {
        const std::optional<Mapping> earlier = std::exchange(best_, std::nullopt);
        const double earlier_score = std::exchange(best_score_, HUGE_VAL);
        dataflow_ = dataflow;
        tried_.clear();
        scan(space);
        if (!best_) try_tile(space.smallest());
        if (best_) climb(space);
        if (earlier_score <= best_score_) {
            best_ = earlier;
            best_score_ = earlier_score;
        }
    }

    void run(const Mapping& mapping) {
        dataflow_ = mapping.dataflow;
        try_tile(mapping.tile);
    }

private:
    enum class Fit : std::uint8_t { none, tight, roomy };

    /// A coarse grid: for each count of channels, the few largest counts of positions and terms that fit.
    void scan(const TileSpace& space) {
        Extents channels = space.largest();
        int narrow_counts = 0;
        do {
            const bool is_narrow =
                space.is_below_fold(channels, loop::out_channels) || space.is_below_fold(channels, loop::groups);
            if (is_narrow && best_ && best_->double_buffers_tiles && ++narrow_counts > 1) break;
            scan_positions(space, channels);
        } while (space.shrink_channels(channels));
    }

    void scan_positions(const TileSpace& space, Extents tile) {
        const double channels = 1.0 * tile[loop::groups] * tile[loop::out_channels];
        int roomy_sizes = 0;
        double positions = words_ / channels;
        while (positions >= 1 && roomy_sizes < 3) {
            space.fit_positions(tile, positions);
            if (scan_terms(space, tile)) ++roomy_sizes;
            const double taken = sums_of(tile) / channels;
            if (taken > positions) break;
            positions /= 2;
            while (positions >= taken) positions /= 2;
        }
    }

    /// Returns whether whole folds of terms fitted with double buffers.
    bool scan_terms(const TileSpace& space, Extents tile) {
        int roomy_sizes = 0;
        do {
            if (try_tile(tile) != Fit::roomy) continue;
            const bool has_whole_taps = tile[loop::tap_rows] == space.largest()[loop::tap_rows];
            if (!has_whole_taps || space.is_below_fold(tile, loop::in_channels)) break;
            if (++roomy_sizes == 2 || tile[loop::in_channels] <= space.fold(loop::in_channels)) break;
        } while (space.shrink_terms(tile));
        return roomy_sizes > 0;
    }

    /// Moves to a better neighbour, one loop or two at a time, until there is none.
    void climb(const TileSpace& space) {
        const auto try_valid = [&](const Extents& tile) {
            if (space.is_valid(tile)) try_tile(tile);
        };
        for (double score = HUGE_VAL; best_score_ < score * 0.999;) {
            score = best_score_;
            const Extents centre = best_.value().tile;
            for (std::size_t down = 0; down < loop::count; ++down) {
                if (!space.is_free(down)) continue;
                Extents tile = centre;
                for (const std::int64_t size :
                     {space.above(down, centre[down]), space.at_most(down, centre[down] - 1),
                      space.at_most(down, 2 * centre[down]), space.at_most(down, (centre[down] + 1) / 2)}) {
                    tile[down] = size;
                    try_valid(tile);
                }
                for (std::size_t up = 0; up < loop::tap_rows && down < loop::tap_rows; ++up) {
                    if (up == down || !space.is_free(up)) continue;
                    Extents traded = tile;
                    traded[up] = std::max(space.above(up, centre[up]), space.at_most(up, 2 * centre[up]));
                    try_valid(traded);
                }
            }
        }
    }

    Fit try_tile(const Extents& tile) {
        const double sums = sums_of(tile);
        if (sums > words_) return Fit::none;
        const TileCounts counts(problem_, tile);
        const TileBytes bytes(problem_, tile);
        Mapping mapping = single_buffered(tile);
        if (scratchpad_bytes(bytes, counts, mapping) > room_) return Fit::none;
        mapping.double_buffers_tiles = true;
        const Fit fit = scratchpad_bytes(bytes, counts, mapping) <= room_ ? Fit::roomy : Fit::tight;
        if (!tried_.insert(tile).second) return fit;

        mapping.dataflow = dataflow_;
        mapping.double_buffers_sums = 2 * sums <= words_;
        const TileEstimate estimate(problem_, model_, tile, counts, dataflow_);
        const bool has_orders = counts.channels > 1 && counts.positions > 1;
        const int choices = !model_.config().mapper.reuse_tiles ? 1 : has_orders ? 8 : 4;
        for (int choice = 0; choice < choices; ++choice) {
            mapping.holds_input = (choice & 1) != 0;
            mapping.holds_weights = (choice & 2) != 0;
            mapping.channels_outside = (choice & 4) != 0 || counts.channels == 1;
            if (mapping.holds_input &&
                (counts.channels == 1 || counts.held_inputs(mapping.channels_outside) > most_held_tiles))
                continue;
            if (mapping.holds_weights &&
                (counts.positions == 1 || counts.held_weights(mapping.channels_outside) > most_held_tiles))
                continue;
            if (!fit_buffers(mapping, bytes, counts)) continue;
            estimate.predict(mapping);
            consider(mapping);
        }
        return fit;
    }

    /// Takes as much buffering as fits.
    bool fit_buffers(Mapping& mapping, const TileBytes& bytes, const TileCounts& counts) const {
        for (const bool doubles : {true, false}) {
            mapping.double_buffers_tiles = doubles;
            for (const bool holds_scales : {true, false}) {
                // Loading all the scales at once delays the first results, which pays only if they would be reloaded.
                const bool would_reload = !mapping.channels_outside && counts.positions > 1;
                mapping.holds_scales = holds_scales;
                if (holds_scales && !would_reload && bytes.all_scales > std::max(bytes.scales, bytes.weights / 2))
                    continue;
                if (scratchpad_bytes(bytes, counts, mapping) <= room_) return true;
            }
        }
        return false;
    }

    void consider(const Mapping& mapping) {
        const cost::Objective goal = model_.config().mapper.objective;
        // When only the array's cycles count, the rest still settle ties.
        const double cycles =
            goal == cost::Objective::compute_cycles ? mapping.compute_cycles + mapping.cycles / 1000 : mapping.cycles;
        const double objective = objective_of(goal, cycles, mapping.energy_pj);
        if (objective >= best_score_) return;
        // Among near ties, prefer less energy, and fewer tiles, which simulate faster.
        const double score = objective * (1 + 0.005 * std::log1p(mapping.energy_pj / least_energy(mapping)) +
                                          0.004 * std::log(mapping.steps));
        if (score >= best_score_) return;
        best_ = mapping;
        best_score_ = score;
    }

    double least_energy(const Mapping& mapping) {
        if (energy_scale_ == 0) energy_scale_ = std::max(mapping.energy_pj, 1.0) / 16;
        return energy_scale_;
    }

    const cost::CostModel& model_;
    MatrixProblem problem_;
    double room_;
    double words_;
    isa::Dataflow dataflow_ = isa::Dataflow::weight_stationary;
    std::set<Extents> tried_;
    std::optional<Mapping> best_;
    double best_score_ = HUGE_VAL;
    double energy_scale_ = 0;
};

}  // namespace

double objective_of(cost::Objective objective, double cycles, double energy_pj) {
    if (objective == cost::Objective::energy) return energy_pj;
    return objective == cost::Objective::energy_delay ? cycles * energy_pj : cycles;
}

std::optional<Mapping> Mapper::search(graph::LayerId id) {
    const graph::TilePin& pin = context_.layer(id).tile;
    Search search(context_, id);
    std::vector<std::int64_t> question = search.problem().signature();
    question.insert(question.end(), {context_.schedule.layers[id].workspace_bytes, pin.rows.value_or(0),
                                     pin.cols.value_or(0), pin.in_channels.value_or(0), pin.out_channels.value_or(0)});
    const auto [answer, is_new] = answers_.try_emplace(std::move(question));
    if (!is_new) return answer->second;

    const cost::MacArrayConfig& array = context_.schedule.board().mac_array;
    for (const isa::Dataflow dataflow :
         {isa::Dataflow::weight_stationary, isa::Dataflow::output_stationary, isa::Dataflow::input_stationary}) {
        if (array.dataflow.value_or(dataflow) == dataflow)
            search.run(TileSpace(search.problem(), pin, array, dataflow), dataflow);
    }
    return answer->second = search.best();
}

std::optional<Mapping> Mapper::adapt(graph::LayerId id, const Mapping& mapping) const {
    Search search(context_, id);
    search.run(mapping);
    return search.best();
}

void Mapper::refuse(graph::LayerId id) const {
    const graph::Layer& layer = context_.layer(id);
    const cost::BoardConfig& board = context_.schedule.board();
    MatrixProblem problem(context_, id);
    const Extents tile = TileSpace(problem, layer.tile, board.mac_array, isa::Dataflow::weight_stationary).smallest();
    const bool is_pinned = layer.tile.rows || layer.tile.cols || layer.tile.in_channels || layer.tile.out_channels;
    const char* kind = is_pinned ? "pinned" : "smallest";
    if (sums_of(tile) > board.accumulator.words()) {
        refuse_size(layer, kind, "accumulator", sums_of(tile) * board.accumulator.bits.value_or(32) / 8,
                    board.accumulator.size_kib * 1024);
    }
    const double needed = scratchpad_bytes(TileBytes(problem, tile), TileCounts(problem, tile), single_buffered(tile));
    refuse_size(layer, kind, "scratchpad", needed, board.scratchpad.bytes());
}

}  // namespace qboard::compiler
