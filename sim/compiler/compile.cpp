#include <fmt/core.h>

#include <algorithm>

#include "sim/compiler/passes.h"
#include "sim/compiler/programs.h"
#include "sim/compiler/stages/task_bound.h"

namespace qboard::compiler {
namespace {

using graph::LayerId;

/// Elements of one tensor for a whole batch, up to which its bits can be addressed.
constexpr double most_batch_elements = 0x1p44;
/// In a larger network the estimates' errors average out, and planning it again takes too long. In a smaller one, the
/// shortlists of its few layers have been simulated already.
constexpr std::size_t fewest_rivalled_tasks = 12;
constexpr std::size_t most_rivalled_tasks = 48;
constexpr double most_rivalled_tiles = 20000;
/// A schedule that is expected within this factor of its arrays' time, or of its weights', has little to lose.
constexpr double near_limit = 1.07;
/// A rival must win by this factor, since it gives up something that was asked for.
constexpr double rival_margin = 0.99;
/// A score this far below another's needs no stopwatch.
constexpr double clear_win = 0.75;

bool is_worth_rivalling(const Schedule& schedule) {
    const cost::MapperConfig& mapper = schedule.board().mapper;
    if (mapper.objective != cost::Objective::cycles || mapper.keep_weights || !overlaps_layers(schedule.board()) ||
        schedule.tasks.size() < fewest_rivalled_tasks || schedule.tasks.size() > most_rivalled_tasks) {
        return false;
    }
    double tiles = 0;
    double computing = 0;
    for (const Task& task : schedule.tasks) {
        const Mapping mapping = schedule.layers[task.head()].mapping.value_or(Mapping{.steps = 1});
        tiles += mapping.steps * task.jobs(schedule.pass);
        computing += mapping.compute_cycles * task.jobs(schedule.pass);
    }
    double loading = 0;
    const MemoryRate rate(schedule.model, schedule.constants_space());
    for (const Constants& constants : schedule.constants) {
        if (!constants.same_as) loading += constants.bytes * rate.cycles_per_byte;
    }
    return tiles <= most_rivalled_tiles && schedule.predicted_cycles > near_limit * std::max(computing, loading);
}

/// Boards whose schedules this one can run too.
std::vector<cost::BoardConfig> lesser_boards(const cost::BoardConfig& board) {
    std::vector<cost::BoardConfig> boards;
    if (board.mapper.fuse) boards.emplace_back(board).mapper.fuse = false;
    boards.emplace_back(board).scratchpad.size_kib /= 2;
    for (const isa::Dataflow dataflow : {isa::Dataflow::weight_stationary, isa::Dataflow::output_stationary}) {
        if (!board.mac_array.dataflow) boards.emplace_back(board).mac_array.dataflow = dataflow;
    }
    return boards;
}

double cycles_per_sample(const graph::Plan& plan, const Schedule& schedule, const Stopwatch& stopwatch) {
    return stopwatch(schedule.board(), inference_program({plan, schedule, schedule.pass})) / schedule.pass;
}

/// Stages are chosen on estimates, so more freedom can lead to a worse choice. An architect would read that as a fault
/// of the hardware. So the board's own timing decides between the schedule and those for a little less.
Schedule best_of_rivals(const graph::Plan& plan, Schedule best, const Stopwatch& stopwatch) {
    if (!is_worth_rivalling(best)) return best;
    double fewest = cycles_per_sample(plan, best, stopwatch);
    for (const cost::BoardConfig& lesser : lesser_boards(best.board())) {
        std::optional<Schedule> rival;
        try {
            rival = schedule_for({plan, lesser, best.batch, best.pass}, stopwatch);
            if (!rival) continue;
            rival->model = best.model;
            const double cycles = cycles_per_sample(plan, *rival, stopwatch);
            if (cycles >= rival_margin * fewest) continue;
            fewest = cycles;
        } catch (const io::InputError&) {
            // Some layer is too large for the lesser board.
            continue;
        }
        best = std::move(*rival);
    }
    return best;
}

/// A batch shares its weights' loads, but its tensors crowd the chip. So it may be better off one sample at a time.
Schedule best_of_passes(Target target, const Stopwatch& stopwatch) {
    const graph::Plan& plan = target.plan;
    std::optional<Schedule> together = schedule_for(target, stopwatch);
    std::optional<Schedule> one_by_one;
    if (target.batch > 1 && overlaps_layers(target.board)) {
        target.pass = 1;
        one_by_one = schedule_for(target, stopwatch);
    }
    if (!together) {
        if (!one_by_one) refuse_scratchpad(target);
        return best_of_rivals(plan, std::move(*one_by_one), stopwatch);
    }
    if (!one_by_one || together->score < clear_win * one_by_one->score * target.batch) {
        return best_of_rivals(plan, std::move(*together), stopwatch);
    }
    if (target.board.mapper.objective == cost::Objective::energy) {
        return together->score < one_by_one->score * target.batch ? *together : *one_by_one;
    }
    const std::array finalists{best_of_rivals(plan, std::move(*together), stopwatch),
                               best_of_rivals(plan, std::move(*one_by_one), stopwatch)};
    return finalists
        [cycles_per_sample(plan, finalists[0], stopwatch) <= cycles_per_sample(plan, finalists[1], stopwatch) ? 0 : 1];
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
        board.quantizer.function_table |= plan.layers[id].in_requantizer;
        widest = std::max(widest, plan.layers[id].accumulator_bits);
        if (static_cast<double>(graph::elements_of(plan.graph.layers[id].shape)) * batch > most_batch_elements) {
            graph::refuse(plan.graph.layers[id],
                          "its output for one batch has over 2^44 elements; use a smaller batch");
        }
    }
    board.accumulator.bits = board.accumulator.bits.value_or(widest);
    return best_of_passes({plan, board, batch, batch}, stopwatch);
}

}  // namespace qboard::compiler
