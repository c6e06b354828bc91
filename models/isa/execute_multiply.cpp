#include <fmt/core.h>

#include "models/isa/views.h"
#include "models/numeric/convolve.h"

namespace qboard::isa {
namespace {

WindowAxis checked(const WindowAxis& axis) {
    const std::uint64_t last =
        std::uint64_t{axis.outputs - 1} * axis.stride + std::uint64_t{axis.taps - 1} * axis.dilation;
    if (last >= axis.inputs) {
        throw Fault(fmt::format("a window reaches input {} of a tile that has {}", last, axis.inputs));
    }
    return axis;
}

}  // namespace

void execute(const Multiply& command, ChipMemory memory) {
    const WindowAxis& rows = command.rows;
    const WindowAxis& cols = command.cols;
    const auto [inputs, weights, sums] = sizes_of(command);
    const bool has_floats = command.input.format.is_float() || command.weights.format.is_float();
    if (has_floats && command.sums.type != SumType::float32) throw Fault("a product of floats needs float32 sums");

    const numeric::Convolution convolution{.input = input_of(memory, command.input, inputs, "input"),
                                           .weights = input_of(memory, command.weights, weights, "weight"),
                                           .images = command.images,
                                           .rows = checked(rows),
                                           .cols = checked(cols),
                                           .groups = command.groups,
                                           .in_channels = command.in_channels,
                                           .out_channels = command.out_channels,
                                           .accumulates = command.accumulates};
    visit_sums(memory, command.sums, sums, [&](auto tile) { convolve(convolution, tile); });
}

}  // namespace qboard::isa
