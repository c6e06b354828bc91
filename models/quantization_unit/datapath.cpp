#include "models/quantization_unit/datapath.h"

#include <type_traits>

#include "models/numeric/elementwise.h"
#include "models/numeric/float_layers.h"
#include "models/quantization_unit/alu.h"
#include "models/quantization_unit/channel_scales.h"

namespace qboard::isa {
namespace {

using numeric::ChannelScale;

/// Lasts until the next call.
std::span<const ChannelScale> read_scales(ChipMemory memory, Buffer buffer, SumType type, std::size_t columns) {
    thread_local numeric::Scratch scratch;
    const std::size_t size = channel_scale_bytes(type);
    const auto records = bytes_of(memory, buffer, columns * size, "scale");
    const auto scales = scratch.take<ChannelScale>(columns);
    for (std::size_t i = 0; i < columns; ++i) scales[i] = read_channel_scale(type, records.subspan(i * size, size));
    return scales;
}

Counts scale_sums(const Requantize& command, ChipMemory memory, const numeric::Tile& output) {
    const auto scales = read_scales(memory, command.scales, command.sums.type, command.columns);
    return visit_sums(memory, command.sums, output.elements, [&]<class Sum>(std::span<Sum> sums) {
        if constexpr (std::is_integral_v<Sum> || std::is_same_v<Sum, numeric::Int128>) {
            return alu::encode_tile<Sum>(sums, scales, command.clamp, output);
        } else {
            // A float32 layer converts nothing, and its sums go round the ALU.
            require(output.format.is_float(), "float32 sums need a float32 output");
            numeric::finish_floats<Sum>(sums, scales, command.clamp, output);
            return Counts{};
        }
    });
}

/// Sums to 16 bits, through the table, and on to the output.
Counts apply_function(const Requantize& command, ChipMemory memory, const numeric::Tile& output) {
    thread_local numeric::Scratch argument_scratch;
    thread_local numeric::Scratch table_scratch;
    thread_local numeric::Scratch result_scratch;
    const auto arguments = argument_scratch.take<std::int16_t>(output.elements);
    const auto results = result_scratch.take<std::int32_t>(output.elements);
    const auto table =
        words_of<std::int32_t>(memory, command.table, table_entries(Requantize::table_input), "table", table_scratch);

    const Counts first = scale_sums(
        command, memory, {Requantize::table_input, output.elements, std::as_writable_bytes(arguments).data()});
    numeric::look_up(table, arguments, results);
    const auto scales = read_scales(memory, command.output_scales, SumType::int32, command.columns);
    Counts counts = alu::encode_tile<std::int32_t>(results, scales, command.output_clamp, output);
    counts.saturated += first.saturated;
    return counts;
}

}  // namespace

Counts execute(const Requantize& command, ChipMemory memory) {
    const numeric::Tile output = output_of(memory, command.output, elements_of({command.rows, command.columns}));
    return command.table.size == 0 ? scale_sums(command, memory, output) : apply_function(command, memory, output);
}

Counts execute(const Convert& command, ChipMemory memory) {
    const std::size_t elements = elements_of({command.rows, command.columns});
    const ChannelScale shared{.multiplier = command.multiplier};
    const auto scales = command.scales.size == 0 ? std::span(&shared, 1)
                                                 : read_scales(memory, command.scales, SumType::int32, command.columns);
    return alu::convert_tile(tile_of(memory, command.input, elements, "input"), scales, {},
                             output_of(memory, command.output, elements));
}

void check_sizes(const Requantize& command, ChipMemory memory) {
    const std::size_t elements = elements_of({command.rows, command.columns});
    accumulator_bytes(memory, command.sums.words, elements);
    output_of(memory, command.output, elements);
}

void check_sizes(const Convert& command, ChipMemory memory) {
    check_holds(memory, command.input, elements_of({command.rows, command.columns}));
}

}  // namespace qboard::isa
