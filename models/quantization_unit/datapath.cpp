#include "models/quantization_unit/datapath.h"

#include <type_traits>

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

}  // namespace

Counts execute(const Requantize& command, ChipMemory memory) {
    const std::size_t elements = elements_of({command.rows, command.columns});
    const numeric::Tile output = output_of(memory, command.output, elements);
    const auto scales = read_scales(memory, command.scales, command.sums.type, command.columns);
    return visit_sums(memory, command.sums, elements, [&]<class Sum>(std::span<Sum> sums) {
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
