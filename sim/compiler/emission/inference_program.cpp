#include <algorithm>

#include "sim/compiler/lowering/lowerings.h"
#include "sim/compiler/programs.h"

namespace qboard::compiler {
namespace {

class Inference {
public:
    Inference(const Context& context, isa::CommandSink& sink)
        : context_(context),
          schedule_(context.schedule),
          emitter_(sink, schedule_),
          first_layer_left_(schedule_.tasks.size() + 1, schedule_.layers.size()) {
        for (std::size_t task = schedule_.tasks.size(); task-- > 0;) {
            first_layer_left_[task] = std::min(first_layer_left_[task + 1], schedule_.tasks[task].head());
        }
    }

    void run() {
        for (std::int64_t first = 0; first < context_.samples; first += schedule_.pass) {
            const Range samples{first, std::min(schedule_.pass, context_.samples - first)};
            // Every pass takes the same buffers, so it is no slower than the first.
            from_top_ = false;
            emitter_.begin_pass();
            for (std::size_t index = 0; index < schedule_.stages.size(); ++index) {
                const Stage& stage = schedule_.stages[index];
                if (samples.end() == context_.samples) emitter_.end_layers_below(first_layer_left_[stage.first_task]);
                run_stage(index, samples);
            }
        }
        emitter_.end_layers_below(schedule_.layers.size());
    }

private:
    void run_stage(std::size_t index, Range samples) {
        const Stage& stage = schedule_.stages[index];
        const std::span<const Task> tasks = schedule_.tasks_of(stage);
        const LayerSchedule& first = schedule_.layers[tasks[0].head()];
        if (first.repeats) return;

        // Nothing hides behind the conversion of an input or an output, so that it can be taken off the total.
        const cost::MapperConfig& mapper = schedule_.board().mapper;
        const bool is_apart = first.is_edge_conversion && schedule_.has_dram();
        if (is_apart || was_apart_ || !overlaps_layers(schedule_.board()))
            emitter_.barrier(mapper.prefetch && !was_apart_);
        if (!mapper.prefetch) emitter_.hold_back_constants();
        emitter_.begin_stage(index, prefetches_far(schedule_.board()) && !is_apart);
        was_apart_ = is_apart;

        if (!stage.is_cascade()) return run_job(stage, tasks[0], {samples});
        std::size_t steps = 0;
        for (const Task& task : tasks) steps = std::max(steps, task.progress.size());
        for (std::int64_t sample = samples.first; sample < samples.end(); ++sample) {
            for (std::size_t step = 0; step < steps; ++step) {
                for (const Task& task : tasks) {
                    const Range rows = task.stripe(step);
                    if (rows.count > 0) run_job(stage, task, {{sample, 1}, task.axis, rows});
                }
            }
        }
    }

    void run_job(const Stage& stage, const Task& task, const Region& region) {
        Job job{{context_, task, region}, emitter_, Workspace(stage.workspace, from_top_)};
        from_top_ = !from_top_;
        lower_task(job);
    }

    const Context& context_;
    const Schedule& schedule_;
    Emitter emitter_;
    /// For each task, the lowest layer that it or a later one runs.
    std::vector<graph::LayerId> first_layer_left_;
    bool from_top_ = false;
    bool was_apart_ = false;
};

}  // namespace

isa::Program inference_program(const Context& context) {
    return [context](isa::CommandSink& sink) { Inference(context, sink).run(); };
}

}  // namespace qboard::compiler
