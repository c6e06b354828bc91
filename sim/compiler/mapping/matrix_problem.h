#pragma once

#include <functional>

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// One tile of the loops.
struct Box {
    Extents first{};
    Extents count{};
};

/// A Conv, Dense or MatMul as a convolution, with the commands and views of any one of its tiles. The mapper prices
/// what the lowering emits. Views stay as they are until the next call for the same operand.
class MatrixProblem {
public:
    MatrixProblem(const Context& context, graph::LayerId id);

    const Extents& extents() const { return extents_; }
    const graph::Window& window() const { return window_; }
    /// The inputs along rows (0) or columns (1).
    std::int64_t input_size(std::size_t side) const { return views_[input_view].axes[outer_axes_ + 1 + side].limit; }
    /// A tile's size along this loop must be a multiple of this, or the whole loop.
    std::int64_t required_granule(std::size_t index) const;
    /// Equal for problems that any mapping suits equally.
    std::vector<std::int64_t> signature() const;

    /// Leading axes that no single stride covers, such as attention heads, repeat the whole problem.
    std::int64_t repeats() const;
    void for_each_repeat(const std::function<void()>& visit);

    const View& input(const Box& box);
    /// `tile` is the mapping's, by which constant weights may be stored.
    const View& weights(const Box& box, const Extents& tile);
    const View& scales(const Box& box);
    /// The layer's own results, which are stored unless a layer is fused into it.
    const View& results(const Box& box);
    /// The other operand of a fused Binary.
    const View& residual(const Box& box);
    /// What is stored.
    const View& output(const Box& box);

    /// DRAM bytes of constant weights.
    std::uint64_t stored_weight_bytes(const Extents& tile);
    bool has_constant_weights() const { return has_constant_weights_; }

    isa::Multiply multiply(const Box& box, isa::Dataflow dataflow) const;
    isa::Requantize requantize(const Box& box) const;

    /// The fused layer's command with blank tiles, or null.
    const isa::Operation* epilogue() const { return epilogue_ ? &*epilogue_ : nullptr; }
    bool has_residual() const { return has_residual_; }
    /// Which input of the fused layer the results are.
    std::size_t results_operand() const { return results_operand_; }
    std::uint64_t epilogue_table_bytes() const { return epilogue_table_bytes_; }

private:
    enum : std::uint8_t { output_view, results_view, residual_view, input_view, weights_view };

    void describe_convolution(const Context& context, graph::LayerId id);
    void describe_product(const Context& context, graph::LayerId id);
    void describe_constant_weights(const Context& context, graph::LayerId id);
    isa::WindowAxis window_axis(const Box& box, std::size_t side, std::int64_t* step = nullptr) const;
    void narrow_channels(Axis& axis, const Box& box) const;
    const View& narrow_output(std::size_t index, const Box& box);

    Extents extents_{};
    graph::Window window_;
    /// After the repeats, outputs are [images][rows][cols][channels], the input is [images][rows][cols][groups]
    /// [in_channels], and weights are [tap_rows][tap_cols][in_channels][channels].
    std::array<View, 5> views_;
    std::size_t outer_axes_ = 0;
    View scales_;
    isa::SumType sum_type_;
    numeric::Clamp clamp_;
    bool has_constant_weights_ = false;
    bool has_tiled_weights_ = false;
    bool skips_unread_inputs_ = true;
    std::uint64_t weights_address_ = 0;
    /// The tile for which `tile_pitch_`, the DRAM bytes from one tile of weights to the next, holds.
    Extents pitched_tile_{};
    std::uint64_t tile_pitch_ = 0;
    std::optional<isa::Operation> epilogue_;
    bool has_residual_ = false;
    std::size_t results_operand_ = 0;
    std::uint64_t epilogue_table_bytes_ = 0;
};

/// Calls `visit` with `box` set to each tile along these loops, the first outermost.
template <class Visit>
void for_each_box(const Extents& extents, const Extents& tile, std::span<const std::uint8_t> loops, Box& box,
                  Visit&& visit) {
    if (loops.empty()) return visit();
    const std::size_t index = loops.front();
    for (box.first[index] = 0; box.first[index] < extents[index]; box.first[index] += tile[index]) {
        box.count[index] = std::min(tile[index], extents[index] - box.first[index]);
        for_each_box(extents, tile, loops.subspan(1), box, visit);
    }
}

inline constexpr std::array<std::uint8_t, 1> group_loops{loop::groups};
inline constexpr std::array<std::uint8_t, 1> channel_loops{loop::out_channels};
inline constexpr std::array<std::uint8_t, 3> position_loops{loop::images, loop::rows, loop::cols};
inline constexpr std::array<std::uint8_t, 3> term_loops{loop::in_channels, loop::tap_rows, loop::tap_cols};
inline constexpr std::array<std::uint8_t, 5> weight_loops{loop::groups, loop::out_channels, loop::in_channels,
                                                          loop::tap_rows, loop::tap_cols};

}  // namespace qboard::compiler
