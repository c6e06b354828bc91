#pragma once

#include <cstdint>

#include "models/common/command_parts.h"

namespace qboard::isa {

enum class Dataflow : std::uint8_t { weight_stationary, output_stationary, input_stationary };
QBOARD_CHOICES(Dataflow, weight_stationary, output_stationary, input_stationary);

/// One tile of a convolution. A matrix product is the case of one tap and one column.
struct Multiply {
    static constexpr Opcode opcode{2, "multiply"};

    /// [images][rows.inputs][cols.inputs][groups][in_channels]
    Operand input;
    /// [rows.taps][cols.taps][in_channels][groups][out_channels]
    Operand weights;
    /// [images][rows.outputs][cols.outputs][groups][out_channels]
    Sums sums;
    std::uint32_t images = 1;
    WindowAxis rows;
    WindowAxis cols;
    std::uint32_t groups = 1;
    /// Both for one group.
    std::uint32_t in_channels = 1;
    std::uint32_t out_channels = 1;
    /// Adds to the sums instead of replacing them.
    bool accumulates = false;
    Dataflow dataflow = Dataflow::weight_stationary;
};
QBOARD_FIELDS(Multiply, input, weights, sums, images, rows, cols, groups, in_channels, out_channels, accumulates,
              dataflow);

inline void list_accesses(const Multiply& command, Accesses& accesses) {
    accesses.read(command.input);
    accesses.read(command.weights);
    accesses.add({command.sums.words, Memory::accumulator, true});
}

/// For `validate`: throws `Fault` unless the buffers hold what the shape asks for.
void check_sizes(const Multiply& command, ChipMemory memory);

}  // namespace qboard::isa
