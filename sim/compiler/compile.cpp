#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/compiler/layout/layout.h"
#include "sim/compiler/mapping/tile_search.h"
#include "sim/compiler/memory/constants.h"
#include "sim/compiler/planner.h"
#include "sim/compiler/programs.h"
#include "sim/compiler/refusals.h"
#include "sim/compiler/stages/fusion.h"

namespace qboard::compiler {
namespace {

using graph::LayerId;

/// Elements of one tensor for a whole batch, up to which its bits can be addressed.
constexpr double most_batch_elements = 0x1p44;
/// The most that a board may have.
constexpr std::uint32_t largest_scratchpad_kib = 1 << 20;
/// A score this far below another's is a clear win; closer calls go to the stopwatch.
constexpr double clear_win = 0.8;
/// When weights are kept, the stages get one of these shares of the scratchpad. With room for all weights beside the
/// first of them, all are kept.
constexpr std::array working_shares{0.125, 0.25, 0.5, 0.75};
/// More weights are kept even if an inference then takes this much longer, since that is what was asked for.
constexpr double price_of_keeping = 1.1;

/// Tries the choices that shape the whole schedule: the samples in a pass, and the room for kept weights.
class Compilation {
public:
    Compilation(const graph::Plan& plan, Schedule laid_out, const Stopwatch& stopwatch)
        : plan_(plan), laid_out_(std::move(laid_out)), stopwatch_(stopwatch), bytes_(board().scratchpad.bytes()) {}

    Schedule run() {
        const std::int64_t batch = laid_out_.batch;
        Planner whole(plan_, laid_out_, batch, mapper_);
        const std::optional<double> whole_score = whole.fit(bytes_);
        if (batch == 1 || !laid_out_.overlaps_layers()) return whole_score ? finish(whole) : refuse(whole);

        // A batch shares its weights' loads, but its tensors crowd the chip. So it may be better off one by one.
        Planner single(plan_, laid_out_, 1, mapper_);
        const std::optional<double> single_score = single.fit(bytes_);
        if (!whole_score) return single_score ? finish(single) : refuse(single);
        if (!single_score || *whole_score < clear_win * *single_score * batch) return finish(whole);
        Schedule one_by_one = finish(single);
        Schedule together = finish(whole);
        if (board().mapper.objective == cost::Objective::energy) {
            return *whole_score < *single_score * batch ? together : one_by_one;
        }
        return cycles_of(together, batch) < batch * cycles_of(one_by_one, 1) ? together : one_by_one;
    }

private:
    const cost::BoardConfig& board() const { return laid_out_.board(); }

    double cycles_of(const Schedule& schedule, std::int64_t samples) const {
        return stopwatch_(board(), inference_program({plan_, schedule, samples}));
    }

    Schedule finish(Planner& planner) {
        Schedule best = planner.finish(stopwatch_);
        if (!board().mapper.keep_weights) return require_constants_memory(std::move(best));

        // Another mapping may pad its tiles a little differently.
        const double all = bytes_to_keep_constants(best) * 1.002 + 256;
        const bool must_keep_all = !best.has_dram() && !best.has_flash();
        if (all < bytes_ * (must_keep_all ? 1 : 1 - working_shares[0]) && planner.fit(bytes_ - all)) {
            return require_constants_memory(planner.finish(stopwatch_));
        }
        // From keeping the least to keeping the most, for as long as the stages do not suffer much from it.
        double fewest = HUGE_VAL;
        for (auto share = working_shares.rbegin(); share != working_shares.rend(); ++share) {
            if (!planner.fit(*share * bytes_)) break;
            Schedule schedule = planner.finish(stopwatch_);
            const double cycles = cycles_of(schedule, schedule.pass);
            if (cycles > price_of_keeping * fewest) break;
            fewest = std::min(fewest, cycles);
            best = std::move(schedule);
        }
        return require_constants_memory(std::move(best));
    }

    /// Without DRAM or flash, the constants have nowhere to be but on chip.
    static Schedule require_constants_memory(Schedule schedule) {
        const std::uint64_t bytes = bytes_to_keep_constants(schedule);
        if (schedule.has_dram() || schedule.has_flash() || schedule.kept_bytes == bytes) return schedule;
        throw io::InputError(fmt::format(
            "the weights need {} bytes, and the board has neither DRAM nor flash; give it board.flash, or set "
            "board.mapper.keep_weights and a scratchpad that holds them beside the tensors",
            bytes));
    }

    /// Bisects for the least scratchpad that does fit.
    [[noreturn]] Schedule refuse(Planner& planner) const {
        std::uint32_t too_few = bytes_ / 1024;
        std::uint32_t enough = too_few + 1;
        for (; enough <= largest_scratchpad_kib && !planner.fit(enough * 1024); enough *= 2) too_few = enough;
        if (enough > largest_scratchpad_kib) {
            throw io::InputError("the network's tensors need over 1 GiB of scratchpad; give the board DRAM");
        }
        while (enough - too_few > 1) {
            const std::uint32_t middle = (enough + too_few) / 2;
            (planner.fit(middle * 1024) ? enough : too_few) = middle;
        }
        throw io::InputError(
            fmt::format("the network's tensors and tiles need {} bytes of scratchpad, and the board has {}{}; raise "
                        "board.scratchpad.size_kib to {}",
                        enough * 1024, bytes_, laid_out_.has_dram() ? "" : " and no DRAM", enough));
    }

    const graph::Plan& plan_;
    Schedule laid_out_;
    const Stopwatch& stopwatch_;
    std::uint32_t bytes_;
    Mapper mapper_;
};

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

    Schedule schedule{.model = cost::CostModel(board), .batch = batch};
    const Context context{plan, schedule, batch};
    lay_out(plan, schedule);
    form_tasks(context, schedule);
    for (const Task& task : schedule.tasks) {
        if (is_matrix_layer(context.layer(task.head()))) require_smallest_tile({context, task});
    }
    return Compilation(plan, std::move(schedule), stopwatch).run();
}

}  // namespace qboard::compiler
