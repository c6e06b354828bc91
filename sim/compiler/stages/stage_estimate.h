#pragma once

#include "sim/compiler/mapping/mapper.h"
#include "sim/compiler/stages/cascade.h"
#include "sim/compiler/stages/task_bound.h"

namespace qboard::compiler {

/// Scores candidate stages under the board's objective. Lower is better, and scores add up along a network. A product
/// on its own takes the mapper's estimate, and everything else the tasks' simple bounds.
class StageEstimate {
public:
    struct Result {
        double score = 0;
        /// More workspace would gain little.
        bool has_room = false;
    };

    /// `context` has the samples of one pass.
    StageEstimate(const Context& context, const TaskGraph& graph, Mapper& mapper);

    const TaskBound& bound(std::size_t task) const { return bounds_[task]; }

    /// These two read from the schedule which tensors are on chip, and which tasks hold their constants.
    Result of_task(std::size_t task, double workspace_bytes);
    Result of_cascade(const Cascade& cascade, double workspace_bytes) const;

    /// What no stage can beat for a task; and for its part in a cascade, whatever the memory.
    double floor_of(std::size_t task) const;
    double floor_in(const Cascade& cascade, std::size_t task) const;

    /// What one task of a cascade would like for its tiles.
    double wanted_workspace(const Cascade& cascade, std::size_t task) const;

    /// What it costs to move a byte of a tensor to or from DRAM, without knowing what might hide it.
    double score_of_spilled_byte() const;
    double score_of_constant_byte() const;

private:
    /// Time and energy outside the chip.
    struct Traffic {
        double cycles = 0;
        double energy_pj = 0;

        void add(double bytes, const MemoryRate& rate);
    };

    Traffic activation_traffic(std::size_t task, double stripes) const;
    double score(double cycles, double external_cycles, double energy_pj) const;
    double score(double unit_cycles, const Traffic& traffic, double unit_energy_pj) const;

    Context context_;
    const TaskGraph& graph_;
    Mapper& mapper_;
    std::vector<TaskBound> bounds_;
    MemoryRate dram_;
    MemoryRate constants_;
    double leakage_pj_per_cycle_;
};

}  // namespace qboard::compiler
