#include "sim/compiler/stages/stage_estimate.h"

#include <cmath>

namespace qboard::compiler {
namespace {

/// A cycle of external memory that hides behind compute still counts this much: it costs energy, and it is lost to the
/// weights of later layers.
constexpr double hidden_traffic_weight = 0.25;
/// Where nothing else is known, about half of a transfer's time is exposed.
constexpr double exposed_share = 0.5;
/// In a cascade that lags, the queues are only so deep and run in order, so this share of what could overlap does not.
constexpr double lost_overlap = 0.35;
/// A mapping within this factor of its units' or its memory's own time cannot gain from more room.
constexpr double near_bound = 1.03;

}  // namespace

void StageEstimate::Traffic::add(double bytes, const MemoryRate& rate) {
    cycles += bytes * rate.cycles_per_byte;
    energy_pj += bytes * rate.pj_per_byte;
}

StageEstimate::StageEstimate(const Context& context, const TaskGraph& graph, Mapper& mapper)
    : context_(context),
      graph_(graph),
      mapper_(mapper),
      dram_(context.schedule.model, isa::Space::dram),
      constants_(context.schedule.model, context.schedule.constants_space()),
      leakage_pj_per_cycle_(context.schedule.model.leakage_pj_per_cycle()) {
    bounds_.reserve(graph.size());
    for (std::size_t task = 0; task < graph.size(); ++task) {
        bounds_.emplace_back(Work{context, context.schedule.tasks[task], {}}, graph.shape(task));
    }
}

// Scores must add up, so the product of cycles and energy is judged by its cycles.
double StageEstimate::score(double cycles, double external_cycles, double energy_pj) const {
    if (context_.schedule.board().mapper.objective == cost::Objective::energy) return energy_pj;
    return cycles + hidden_traffic_weight * external_cycles;
}

double StageEstimate::score(double unit_cycles, const Traffic& traffic, double unit_energy_pj) const {
    const double cycles = std::max(unit_cycles, traffic.cycles);
    return score(cycles, traffic.cycles, unit_energy_pj + traffic.energy_pj + cycles * leakage_pj_per_cycle_);
}

double StageEstimate::score_of_spilled_byte() const {
    return score(exposed_share * dram_.cycles_per_byte, dram_.cycles_per_byte, dram_.pj_per_byte);
}

double StageEstimate::score_of_constant_byte() const {
    return score(exposed_share * constants_.cycles_per_byte, constants_.cycles_per_byte, constants_.pj_per_byte);
}

StageEstimate::Traffic StageEstimate::activation_traffic(std::size_t task, double stripes) const {
    const auto& layers = context_.schedule.layers;
    const TaskShape& shape = graph_.shape(task);
    Traffic traffic;
    for (const Read& read : shape.reads) {
        const isa::Space space = layers[read.tensor].home.space;
        if (space == isa::Space::scratchpad) continue;
        // Each stripe reads its borders again, and all of an input that does not follow the stripes.
        double passes = 1;
        if (stripes > 1) {
            const auto rows = static_cast<std::int64_t>(std::ceil(shape.rows / stripes));
            const Interval stripe = graph_.needed(task, read, {(shape.rows - rows) / 2, rows});
            const Interval all = graph_.needed(task, read, {0, shape.rows});
            passes = std::max(1.0, stripes * (stripe.high - stripe.low) / std::max<double>(1, all.high - all.low));
        }
        traffic.add(read.bytes * passes * context_.samples, space == isa::Space::dram ? dram_ : constants_);
    }
    const View& result = layers[graph_.result(task)].home;
    if (result.space != isa::Space::scratchpad) {
        traffic.add(result.format.bits / 8.0 * shape.rows * shape.row_elements * context_.samples, dram_);
    }
    return traffic;
}

StageEstimate::Result StageEstimate::of_task(std::size_t task, double workspace_bytes) {
    const Work work{context_, context_.schedule.tasks[task]};
    const TaskBound& bound = bounds_[task];
    const auto samples = static_cast<double>(context_.samples);
    Traffic traffic = activation_traffic(task, 1);
    const double latency = traffic.cycles > 0 ? 2 * dram_.latency : 0;
    traffic.add(bound.constant_bytes(), constants_);
    if (!is_matrix_layer(work.layer())) {
        const UnitTimes times = bound.times(samples, workspace_bytes);
        return {score(times.busiest() + times.drain, traffic, times.energy_pj) + score(latency, 0, 0),
                workspace_bytes >= bound.wanted_workspace(samples)};
    }
    const std::optional<Mapping> mapping = mapper_.search(work, static_cast<std::uint32_t>(workspace_bytes));
    if (!mapping) return {HUGE_VAL};
    const UnitTimes times = bound.times(samples, HUGE_VAL);
    const double floor = std::max(times.busiest(), traffic.cycles) + times.drain + latency;
    return {score(mapping->cycles, mapping->external_cycles, mapping->energy_pj),
            mapping->cycles <= near_bound * floor && mapping->external_cycles <= near_bound * traffic.cycles};
}

double StageEstimate::wanted_workspace(const Cascade& cascade, std::size_t task) const {
    return bounds_[task].wanted_workspace(1.0 / cascade.stripes(task));
}

// Like a layer on its own, each task is at least as slow as its constants are to load, so that a cascade gets no
// credit for what prefetching would do anyway.
StageEstimate::Result StageEstimate::of_cascade(const Cascade& cascade, double workspace_bytes) const {
    UnitTimes total;
    Traffic traffic;
    double in_turn = 0;
    double wanted = 0;
    for (std::size_t task = cascade.first_task(); task < cascade.end_task(); ++task) {
        const auto stripes = static_cast<double>(cascade.stripes(task));
        const double jobs = stripes * context_.samples;
        const Traffic activations = activation_traffic(task, stripes);
        Traffic constants;
        constants.add(bounds_[task].constant_bytes() * (context_.schedule.tasks[task].holds_constants ? 1 : jobs),
                      constants_);
        UnitTimes times;
        times.add(bounds_[task].times(1 / stripes, workspace_bytes), jobs);
        times.array = std::max(times.array, constants.cycles);
        if (activations.cycles > 0) times.drain += jobs * dram_.latency;
        // Loads run in order, so those of one task hide behind little but its own work.
        in_turn += std::max(times.busiest(), activations.cycles + constants.cycles);
        total.add(times, 1);
        traffic.cycles += activations.cycles + constants.cycles;
        traffic.energy_pj += activations.energy_pj + constants.energy_pj;
        wanted = std::max(wanted, wanted_workspace(cascade, task));
    }
    // Without room for two tasks' tiles, the next one cannot start early.
    const bool has_room = workspace_bytes >= 2 * wanted;
    double cycles = in_turn + total.drain;
    if (cascade.lags() && has_room) cycles = total.busiest() + lost_overlap * (cycles - total.busiest());
    return {score(cycles, traffic, total.energy_pj), has_room};
}

double StageEstimate::floor_of(std::size_t task) const {
    Traffic constants;
    constants.add(bounds_[task].constant_bytes(), constants_);
    const UnitTimes times = bounds_[task].times(static_cast<double>(context_.samples), HUGE_VAL);
    return score(times.array + lost_overlap * (times.busiest() - times.array), constants, times.energy_pj);
}

double StageEstimate::floor_in(const Cascade& cascade, std::size_t task) const {
    const auto stripes = static_cast<double>(cascade.stripes(task));
    UnitTimes times;
    times.add(bounds_[task].times(1 / stripes, HUGE_VAL), stripes * context_.samples);
    Traffic constants;
    constants.add(bounds_[task].constant_bytes(), constants_);
    const double array = std::max(times.array, constants.cycles);
    const double in_turn = std::max(array, times.busiest()) + times.drain;
    return score(cascade.lags() ? array + lost_overlap * (in_turn - array) : in_turn, constants, times.energy_pj);
}

}  // namespace qboard::compiler
