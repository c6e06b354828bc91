#include "sim/runtime/driver.h"

#include "models/isa/execute.h"
#include "sim/compiler/lowering/parameters.h"
#include "sim/compiler/programs.h"
#include "sim/io/memory.h"
#include "sim/quant/calibrate/encodings.h"
#include "sim/quant/plan/retry.h"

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

std::uint64_t address_of(const compiler::View& floats, std::int64_t sample) {
    return floats.address + sample * floats.axes[0].stride * sizeof(float);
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
      own_board_(std::in_place, board_within_memory(schedule, mode), mode, schedule.dram_bytes),
      host_(*own_board_) {}

Driver::Driver(const compiler::Schedule& schedule, board::Host& host)
    : schedule_(schedule), has_values_(true), host_(host) {}

void Driver::stage_weights(const graph::Layer& layer) {
    host_.write(schedule_.staged_weights_address, std::as_bytes(layer.weights.values()));
}

void Driver::run_load_program(const compiler::Context& context, LayerId id, const isa::Program& program,
                              CyclesBySignature& known) {
    // Without values, a layer like an earlier one has nothing new to show.
    const std::vector<std::int64_t> signature = compiler::load_signature(context, id);
    const auto [entry, is_new] = known.try_emplace(signature);
    if (has_values_ || is_new || signature.empty()) entry->second = host_.run(program).at(0).cycles;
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
        if (has_values_) selections[id] = host_.selection(id);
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
            host_.write(schedule_.staged_scales_address, compiler::staged_scales(plan, id));
        }
        run_load_program(context, id, compiler::weights_program(context, id), known);
    }
    if (has_values_) write_parameters(plan);
}

void Driver::write_parameters(const graph::Plan& plan) {
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        std::vector<std::byte> bytes(compiler::parameter_bytes(plan, id));
        if (bytes.empty()) continue;
        compiler::write_parameters(plan, id, bytes);
        host_.write(schedule_.layers[id].parameters_address, bytes);
    }
}

std::vector<cost::Activity> Driver::time(const graph::Plan& plan, cost::TraceSink* trace) {
    return host_.run(compiler::inference_program({plan, schedule_, schedule_.batch}), trace);
}

void Driver::write_sample(const compiler::View& home, std::int64_t sample, std::span<const float> values) {
    std::vector<float> stored(values.size());
    const float* value = values.data();
    auto put = [&](std::int64_t offset) { stored[offset] = *value++; };
    for_each_offset(std::span(home.axes).subspan(1), 0, put);
    host_.write(address_of(home, sample), std::as_bytes(std::span(stored)));
}

reference::Floats Driver::read_sample(const compiler::View& home, std::int64_t sample, std::size_t elements) {
    std::vector<float> stored(elements);
    host_.read(address_of(home, sample), std::as_writable_bytes(std::span(stored)));
    reference::Floats values(elements);
    float* value = values.data();
    auto take = [&](std::int64_t offset) { *value++ = stored[offset]; };
    for_each_offset(std::span(home.axes).subspan(1), 0, take);
    return values;
}

BatchResult Driver::infer(const graph::Plan& plan, std::span<Sample> inputs, bool retries, cost::TraceSink* trace) {
    const compiler::Context context{plan, schedule_, std::ssize(inputs)};
    const std::vector<LayerId> input_layers = plan.graph.inputs();
    for (std::int64_t sample = 0; sample < context.samples; ++sample) {
        for (std::size_t index = 0; index < input_layers.size(); ++index) {
            write_sample(schedule_.layers[input_layers[index]].home, sample, inputs[sample][index]);
        }
    }
    BatchResult result{.outputs = std::vector<Sample>(inputs.size())};
    try {
        result.layers = host_.run(compiler::inference_program(context), trace);
    } catch (const isa::IndexFault& fault) {
        throw io::InputError(io::place_of("--input"),
                             std::string(fault.what()) + "; give indices that the table has rows for");
    }
    if (retries) retry(context, result);
    for (std::int64_t sample = 0; sample < context.samples; ++sample) {
        for (const graph::Output& output : plan.graph.outputs) {
            result.outputs[sample].push_back(read_sample(schedule_.layers[output.layer].home, sample,
                                                         graph::elements_of(context.layer(output.layer).shape)));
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
        wasted[id] = host_.run(compiler::input_survey_program(context, id, request)).at(0);
        wasted[id] += result.layers[id];
        wasted[id].saturated = wasted[id].invalid = 0;
        const numeric::Selection selection = host_.selection(id);
        widened =
            quant::with_no_overflow_step(widened ? *widened : context.plan, id, selection.lowest, selection.highest);
    }
    if (!widened) return;
    write_parameters(*widened);
    result.layers = host_.run(compiler::inference_program({*widened, schedule_, context.samples}));
    write_parameters(context.plan);
    for (const auto& [id, activity] : wasted) result.layers[id] += activity;
    result.was_retried = true;
}

}  // namespace qboard::runtime
