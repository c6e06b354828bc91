#pragma once

#include "sim/compiler/lowering/tiling.h"

namespace qboard::compiler {

/// An element-by-element command with its tiles left blank: a Unary, a Binary, a Where or a Convert.
isa::Operation elementwise_operation(const graph::Plan& plan, graph::LayerId id);

/// The price of such a layer's command on `priced_elements` elements, which are enough to hide rounding to whole
/// cycles.
inline constexpr std::uint32_t priced_elements = 1 << 20;
cost::Cost price_elementwise(const Context& context, graph::LayerId id);

/// Fills in the tiles of such a command.
void set_tiles(isa::Operation& operation, std::span<const isa::Operand> inputs, const isa::Operand& output,
               std::uint32_t elements);

/// Loads the table of a Unary layer into the workspace, if it has one.
void load_table(Job& job, graph::LayerId id, isa::Operation& operation);

/// Streams views of one shape through an element-by-element command, or copies one if there is no command.
void stream(Job& job, std::vector<View> inputs, View output, std::optional<isa::Operation> operation);

/// For a layer that fills its output piece by piece along `axis`. If those pieces would be short runs in DRAM,
/// `fill` is given a buffer on chip for a few rows at a time, which is stored whole.
using PieceWriter = std::function<void(Job&, std::span<const View> inputs, const View& output)>;
void write_in_long_runs(Job& job, const std::vector<View>& inputs, const View& output, std::size_t axis,
                        const PieceWriter& fill);

}  // namespace qboard::compiler
