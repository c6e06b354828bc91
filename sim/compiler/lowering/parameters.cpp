#include "sim/compiler/lowering/parameters.h"

#include <cstring>

#include "models/quantization_unit/channel_scales.h"

namespace qboard::compiler {

isa::SumType sum_type_of(const graph::LayerPlan& numbers) {
    return numbers.output.format.is_float() ? isa::SumType::float32 : isa::sum_type_for(numbers.accumulator_bits);
}

std::uint64_t parameter_bytes(const graph::Plan& plan, graph::LayerId id) {
    const graph::Layer& layer = plan.graph.layers[id];
    const bool holds_codes = !plan.layers[id].output.format.is_float();
    const std::uint64_t record = isa::channel_scale_bytes(sum_type_of(plan.layers[id]));
    constexpr std::uint64_t word = sizeof(std::int32_t);
    if (const auto* conv = layer.as<graph::Conv>()) return record * conv->filters;
    if (const auto* dense = layer.as<graph::Dense>()) return record * dense->outputs;
    if (layer.is<graph::MatMul>()) return record;
    if (const auto* unary = layer.as<graph::Unary>()) {
        const bool has_table = holds_codes && unary->function.kind != numeric::UnaryKind::identity;
        return has_table ? word * numeric::table_entries(plan.input_encoding(id).format) : 0;
    }
    if (const auto* row = layer.as<graph::RowFunction>()) {
        if (!numeric::is_norm(row->kind)) return holds_codes ? word * numeric::exponential_entries : 0;
        const auto first = layer.shape.begin() + row->axis;
        return 2 * word * graph::elements_of({first, first + row->axis_count});
    }
    return 0;
}

void write_parameters(const graph::Plan& plan, graph::LayerId id, std::span<std::byte> bytes) {
    const graph::LayerPlan& numbers = plan.layers[id];
    const isa::SumType type = sum_type_of(numbers);
    const std::size_t record = isa::channel_scale_bytes(type);
    for (std::size_t channel = 0; channel < numbers.channels.size(); ++channel) {
        isa::write_channel_scale(type, numbers.channels[channel], bytes.subspan(channel * record, record));
    }
    const auto words =
        std::as_bytes(std::span(numbers.table.entries.empty() ? numbers.row.parameters : numbers.table.entries));
    if (words.size() > bytes.size()) throw std::logic_error("a layer has more parameters than were planned for");
    if (!words.empty()) std::memcpy(bytes.data(), words.data(), words.size());
}

View records_view(std::uint64_t address, std::int64_t records, std::int64_t record_bytes, bool repeats) {
    return {.address = address,
            .axes = {Axis::whole(records, repeats ? 0 : record_bytes), Axis::whole(record_bytes, 1)}};
}

View parameters_view(const Context& context, graph::LayerId id) {
    return records_view(context.schedule.layers[id].parameters_address, 1, parameter_bytes(context.plan, id));
}

}  // namespace qboard::compiler
