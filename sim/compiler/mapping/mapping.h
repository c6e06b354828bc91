#pragma once

#include <array>
#include <cstdint>

#include "models/isa/command.h"

namespace qboard::compiler {

/// The loops of a convolution. A matrix product has its rows in `rows`. Channels count within one group.
namespace loop {
enum : std::uint8_t { images, rows, cols, groups, out_channels, in_channels, tap_rows, tap_cols, count };
}
using Extents = std::array<std::int64_t, loop::count>;

inline constexpr std::array<std::uint8_t, 1> group_loops{loop::groups};
inline constexpr std::array<std::uint8_t, 1> channel_loops{loop::out_channels};
inline constexpr std::array<std::uint8_t, 3> position_loops{loop::images, loop::rows, loop::cols};
inline constexpr std::array<std::uint8_t, 3> term_loops{loop::in_channels, loop::tap_rows, loop::tap_cols};
inline constexpr std::array<std::uint8_t, 5> weight_loops{loop::groups, loop::out_channels, loop::in_channels,
                                                          loop::tap_rows, loop::tap_cols};

inline constexpr std::array dataflows{isa::Dataflow::weight_stationary, isa::Dataflow::output_stationary,
                                      isa::Dataflow::input_stationary};

/// How a Conv, Dense or MatMul is tiled. Groups are the outermost loop and the sum's terms the innermost, so partial
/// sums never leave the accumulator.
struct Mapping {
    Extents tile{};
    isa::Dataflow dataflow = isa::Dataflow::weight_stationary;
    /// The loop over output channels is outside the loop over positions.
    bool channels_outside = false;
    /// The operand's tiles stay in the scratchpad until their last use, rather than being loaded for each.
    bool holds_input = false;
    bool holds_weights = false;
    bool holds_scales = false;
    bool double_buffers_tiles = true;
    bool double_buffers_sums = true;

    /// What the mapper expects of the layer on its own.
    double cycles = 0;
    /// The same, if its constants have been prefetched.
    double warm_cycles = 0;
    double compute_cycles = 0;
    double energy_pj = 0;
    double steps = 0;
    /// How long it keeps DRAM and flash busy.
    double external_cycles = 0;
    double workspace_bytes = 0;
};

}  // namespace qboard::compiler
