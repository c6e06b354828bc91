#include "sim/runtime/driver.h"

#include <algorithm>

#include "models/isa/execute.h"
#include "sim/compiler/parameters.h"
#include "sim/compiler/programs.h"
#include "sim/io/files.h"
#include "sim/quant/encodings.h"
#include "sim/quant/retry.h"

namespace qboard::runtime {
namespace {

using compiler::Axis;
using graph::LayerId;

/// Calls `visit(stored offset)` for each element in C order.
template <class Visit>
void for_each_offset(std::span<const Axis> axes, std::int64_t offset, Visit& visit) {
    const Axis& axis = axes.front();
    if (axes.size() == 1) {
        for (std::int64_t index = 0; index < axis.count; ++index) visit(offset + index * axis.stride);
        return;
    }
    for (std::int64_t index = 0; index < axis.count; ++index)
        for_each_offset(axes.subspan(1), offset + index * axis.stride, visit);
}

const cost::BoardConfig& board_within_memory(const compiler::Schedule& schedule, board::Mode mode) {
    if (mode == board::Mode::values)
        io::require_memory(schedule.dram_bytes, "the board's DRAM for this network and batch");
    return schedule.board();
}

}  // namespace

Driver::Driver(const compiler::Schedule& schedule, board::Mode mode)
    : schedule_(schedule),
      has_values_(mode == board::Mode::values),
      simulation_(board_within_memory(schedule, mode), mode, schedule.dram_bytes) {}

void Driver::stage_weights(const graph::Layer& layer) {
    const auto bytes = std::as_bytes(layer.weights.values());
    std::ranges::copy(bytes, simulation_.dram(schedule_.staged_weights_address, bytes.size()).begin());
}

void Driver::run_load_program(const compiler::Context& context, LayerId id, const isa::Program& program,
                              CyclesBySignature& known) {
    // Without values, a layer like an earlier one has nothing new to show.
    const std::vector<std::int64_t> signature = compiler::load_signature(context, id);
    const auto [entry, is_new] = known.try_emplace(signature);
    if (has_values_ || is_new || signature.empty()) entry->second = simulation_.run(program).at(0).cycles;
    load_cycles_ += entry->second;
}

quant::WeightSelections Driver::survey(const graph::Plan& declared) {
    const compiler::Context context{declared, schedule_, schedule_.batch};
    quant::WeightSelections selections;
    CyclesBySignature known;
    for (LayerId id = 0; id < declared.layers.size(); ++id) {
        if (!compiler::needs_survey(declared, id)) continue;
        if (has_values_) {
            quant::require_usable_weights(declared, id);
            stage_weights(context.layer(id));
        }
        run_load_program(context, id, compiler::survey_program(context, id), known);
        if (has_values_) selections[id] = simulation_.selection(id);
    }
    return selections;
}

void Driver::load(const graph::Plan& plan) {
    const compiler::Context context{plan, schedule_, schedule_.batch};
    CyclesBySignature known;
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        if (!compiler::has_stored_weights(context.layer(id))) continue;
        if (has_values_) {
            stage_weights(context.layer(id));
            const std::vector<std::byte> scales = compiler::staged_scales(plan, id);
            std::ranges::copy(scales, simulation_.dram(schedule_.staged_scales_address, scales.size()).begin());
        }
        run_load_program(context, id, compiler::weights_program(context, id), known);
    }
    if (has_values_) write_parameters(plan);
}

void Driver::write_parameters(const graph::Plan& plan) {
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        const std::uint64_t bytes = compiler::parameter_bytes(plan, id);
        if (bytes != 0)
            compiler::write_parameters(plan, id, simulation_.dram(schedule_.layers[id].parameters_address, bytes));
    }
}

std::vector<cost::Activity> Driver::time(const graph::Plan& plan, cost::TraceSink* trace) {
    return simulation_.run(compiler::inference_program({plan, schedule_, schedule_.batch}), trace);
}

void Driver::copy_sample(const compiler::View& home, std::int64_t sample, std::span<float> values,
                         isa::Direction direction) {
    const std::uint64_t address = home.address + sample * home.axes[0].stride * sizeof(float);
    auto* stored = reinterpret_cast<float*>(simulation_.dram(address, values.size_bytes()).data());
    float* value = values.data();
    auto copy = [&](std::int64_t offset) {
        if (direction == isa::Direction::store) {
            stored[offset] = *value++;
        } else {
            *value++ = stored[offset];
        }
    };
    for_each_offset(std::span(home.axes).subspan(1), 0, copy);
}

BatchResult Driver::infer(const graph::Plan& plan, std::span<Sample> inputs, bool retries, cost::TraceSink* trace) {
    const compiler::Context context{plan, schedule_, std::ssize(inputs)};
    const std::vector<LayerId> input_layers = plan.graph.inputs();
    for (std::int64_t sample = 0; sample < context.samples; ++sample) {
        for (std::size_t index = 0; index < input_layers.size(); ++index) {
            copy_sample(schedule_.layers[input_layers[index]].home, sample, inputs[sample][index],
                        isa::Direction::store);
        }
    }
    BatchResult result{.outputs = std::vector<Sample>(inputs.size())};
    try {
        result.layers = simulation_.run(compiler::inference_program(context), trace);
    } catch (const isa::IndexFault& fault) {
        throw io::InputError(io::place_of("--input"),
                             std::string(fault.what()) + "; give indices that the table has rows for");
    }
    if (retries) retry(context, result);
    for (std::int64_t sample = 0; sample < context.samples; ++sample) {
        for (const graph::Output& output : plan.graph.outputs) {
            reference::Floats& values =
                result.outputs[sample].emplace_back(graph::elements_of(context.layer(output.layer).shape));
            copy_sample(schedule_.layers[output.layer].home, sample, values, isa::Direction::load);
        }
    }
    return result;
}

void Driver::retry(const compiler::Context& context, BatchResult& result) {
    std::optional<graph::Plan> widened;
    std::map<LayerId, cost::Activity> wasted;
    for (const LayerId id : quant::retryable_converts(context.plan)) {
        if (result.layers[id].saturated == 0) continue;
        const numeric::SelectionRequest request{.format = context.plan.layers[id].output.format,
                                                .power_of_two_step = true};
        wasted[id] = simulation_.run(compiler::input_survey_program(context, id, request)).at(0);
        wasted[id] += result.layers[id];
        wasted[id].saturated = wasted[id].invalid = 0;
        const numeric::Selection& selection = simulation_.selection(id);
        widened =
            quant::with_no_overflow_step(widened ? *widened : context.plan, id, selection.lowest, selection.highest);
    }
    if (!widened) return;
    write_parameters(*widened);
    result.layers = simulation_.run(compiler::inference_program({*widened, schedule_, context.samples}));
    write_parameters(context.plan);
    for (const auto& [id, activity] : wasted) result.layers[id] += activity;
    result.was_retried = true;
}

}  // namespace qboard::runtime
