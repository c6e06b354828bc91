#include "sim/quant/format_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/quant/calibrate.h"
#include "sim/quant/judge.h"
#include "sim/quant/knobs.h"
#include "sim/quant/layer_kinds.h"
#include "sim/quant/wishes.h"

namespace qboard::quant {
namespace {

using graph::LayerId;

/// Sensitivity is measured once, at this width, and each bit is taken to quarter the divergence.
constexpr int probe_bits = 5;
constexpr std::int64_t probe_samples = 100;
/// The part of the progress bar that the probes take.
constexpr double probing_share = 0.7;

/// One knob turned to a narrower position.
struct Move {
    std::size_t knob = 0;
    std::size_t position = 0;
};

class FormatSearch {
public:
    FormatSearch(const graph::Graph& network, const Settings& settings, const Samples& samples, const SearchGoal& goal)
        : network_(network),
          settings_(settings),
          samples_(samples),
          goal_(goal),
          declared_(declare(network, settings)),
          knobs_(find_knobs(declared_, settings, goal.narrows_activations)),
          observations_(observe(declared_, settings, samples, {})),
          judge_(declared_, samples, samples_to_use(settings, samples), goal.labels),
          best_(evaluate(Positions(knobs_.size()))) {}

    const SearchResult& best() const { return best_; }

    void narrow(const Progress& progress) {
        const std::vector<Move> moves = ranked_moves(progress);
        // The bound rises along the moves, so it can be bisected. The drop itself is too noisy for that.
        std::size_t within = 0;
        std::size_t beyond = moves.size() + 1;
        while (beyond - within > 1) {
            const std::size_t count = (within + beyond) / 2;
            (try_moves(std::span(moves).first(count)).likely_bound() <= goal_.max_drop ? within : beyond) = count;
            if (progress) progress(1 - (1 - probing_share) * std::log(beyond - within) / std::log(moves.size() + 1));
        }
        for (std::size_t back = 1; best_moves_ + back < within; back += 1 + back / 2) {
            try_moves(std::span(moves).first(within - back));
        }
    }

private:
    graph::Plan declared_at(const Positions& positions) const {
        return declare(network_, with_positions(settings_, knobs_, positions));
    }

    graph::Plan calibrated_at(const Positions& positions) const {
        return calibrate_observed(declared_at(positions), settings_, observations_, samples_, {});
    }

    SearchResult evaluate(const Positions& positions) const {
        SearchResult result{with_positions(settings_, knobs_, positions), calibrated_at(positions)};
        result.verdict = judge_.judge(result.plan);
        result.cost = goal_.cost(declared_at(positions));
        return result;
    }

    /// Keeps the result if it is the cheapest so far within the goal.
    Verdict try_moves(std::span<const Move> moves) {
        Positions positions(knobs_.size());
        for (const Move& move : moves) positions[move.knob] = move.position;
        SearchResult result = evaluate(positions);
        const Verdict verdict = result.verdict;
        if (std::max(verdict.drop, verdict.likely_bound()) <= goal_.max_drop && result.cost < best_.cost) {
            best_ = std::move(result);
            best_moves_ = moves.size();
        }
        return verdict;
    }

    /// The divergence of the float network with only this knob's tensors as `narrow` has them.
    double probe(const graph::Plan& narrow, const Knob& knob) const {
        const auto run = [&](LayerId id, const Tensors& tensors, std::size_t count) {
            const graph::Layer& layer = narrow.graph.layers[id];
            const bool is_probed = std::ranges::find(knob.layers, layer.name) != knob.layers.end();
            if (is_probed && knob.turns_weights && has_weight_matrix(layer))
                return run_unrounded(narrow, id, tensors, count);
            Batch output = run_in_floats(narrow.graph, id, tensors, count);
            if (is_probed) round_output(narrow, id, output);
            return output;
        };
        return std::max(judge_.judge(narrow, probe_samples, run).divergence, 1e-12);
    }

    /// What each position of a knob saves. Widths may pay only in pairs, as on a MAC array, so this is the mean of
    /// narrowing the knob alone and of narrowing it last.
    std::vector<double> savings_of(std::size_t knob, const std::map<int, double>& uniform_costs) const {
        std::vector<double> savings{0};
        for (std::size_t position = 1; position < knobs_[knob].ladder.size(); ++position) {
            const int bits = knobs_[knob].ladder[position].format.bits;
            Positions alone(knobs_.size());
            alone[knob] = position;
            Positions others = positions_at(knobs_, bits);
            others[knob] = 0;
            savings.push_back((best_.cost - goal_.cost(declared_at(alone)) + goal_.cost(declared_at(others)) -
                               uniform_costs.at(bits)) /
                              2);
        }
        return savings;
    }

    /// Every worthwhile move, by falling saving for each unit of divergence.
    std::vector<Move> ranked_moves(const Progress& progress) const {
        const Positions probed = positions_at(knobs_, probe_bits);
        const graph::Plan narrow = calibrated_at(probed);
        std::map<int, double> uniform_costs;
        std::multimap<double, Move, std::greater<>> ranking;
        for (std::size_t knob = 0; knob < knobs_.size(); ++knob) {
            const std::vector<numeric::FormatSpec>& ladder = knobs_[knob].ladder;
            for (const numeric::FormatSpec& spec : ladder) {
                const int bits = spec.format.bits;
                if (!uniform_costs.contains(bits))
                    uniform_costs[bits] = goal_.cost(declared_at(positions_at(knobs_, bits)));
            }
            const std::vector<double> savings = savings_of(knob, uniform_costs);
            const double divergence = probe(narrow, knobs_[knob]);
            const auto loss = [&](std::size_t position) {
                return std::ldexp(divergence, 2 * (ladder[probed[knob]].format.bits - ladder[position].format.bits));
            };
            // Walks the lower hull of loss against saving, so that one knob's moves fall in order.
            for (std::size_t from = 0; from + 1 < ladder.size();) {
                const auto gain = [&](std::size_t to) {
                    return (savings[to] - savings[from]) / (loss(to) - loss(from));
                };
                std::size_t next = from + 1;
                for (std::size_t to = next; to < ladder.size(); ++to) next = gain(to) > gain(next) ? to : next;
                if (!(gain(next) > 0)) break;
                ranking.emplace(gain(next), Move{knob, next});
                from = next;
            }
            if (progress) progress(probing_share * static_cast<double>(knob + 1) / static_cast<double>(knobs_.size()));
        }
        std::vector<Move> moves;
        moves.reserve(ranking.size());
        for (const auto& entry : ranking) moves.push_back(entry.second);
        return moves;
    }

    const graph::Graph& network_;
    const Settings& settings_;
    const Samples& samples_;
    const SearchGoal& goal_;
    graph::Plan declared_;
    std::vector<Knob> knobs_;
    Observations observations_;
    Judge judge_;
    SearchResult best_;
    std::size_t best_moves_ = 0;
};

}  // namespace

double weight_bytes(const graph::Plan& plan) {
    std::uint64_t bytes = 0;
    for (LayerId id = 0; id < plan.layers.size(); ++id) bytes += layer_weight_bytes(plan, id);
    return static_cast<double>(bytes);
}

SearchResult search_formats(const graph::Graph& network, const Settings& settings, const Samples& samples,
                            const SearchGoal& goal, const Progress& progress) {
    if (settings.saved_plan)
        settings.saved_plan->fail("a saved plan cannot be searched again; start from settings or a preset");
    if (came_quantized(network)) {
        throw io::InputError(
            fmt::format("'{}' came quantized and keeps its own formats; search the float model", network.name));
    }
    if (samples.count == 0) throw io::InputError(samples.place, "there are no samples to search on; give at least one");
    Settings wide = settings;
    wide.weights.format = wide.activations.format = {numeric::integer_format(16)};
    std::optional<double> first_cost;
    double drop = 0;
    for (const Settings* start : {&settings, &std::as_const(wide)}) {
        FormatSearch search(network, *start, samples, goal);
        first_cost = first_cost.value_or(search.best().cost);
        drop = search.best().verdict.drop;
        if (drop > goal.max_drop) continue;
        search.narrow(progress);
        SearchResult result = search.best();
        result.first_cost = *first_cost;
        return result;
    }
    throw io::InputError(
        fmt::format("even int16 drops {:.3g} points on the calibration data, which is over {:g}; allow a "
                    "larger drop, or widen the layers that have overrides",
                    drop, goal.max_drop));
}

}  // namespace qboard::quant
