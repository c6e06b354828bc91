#include "sim/compiler/mapping/matrix_problem.h"

#include <algorithm>
#include <numeric>

#include "models/isa/channel_scales.h"
#include "sim/compiler/lowering/parameters.h"
#include "sim/compiler/lowering/stream.h"

namespace qboard::compiler {
namespace {

void narrow(Axis& axis, std::int64_t first, std::int64_t count) {
    axis.first = first;
    axis.count = count;
}

/// Gives the last four axes the strides of a tile that is stored as it is used.
void pack(View& view) {
    std::int64_t stride = 1;
    std::int64_t shift_stride = view.format.is_block_scaled() ? 1 : 0;
    for (auto position = view.axes.rbegin(); position != view.axes.rbegin() + 4; ++position) {
        Axis& axis = *position;
        axis = {.count = axis.count,
                .limit = axis.count,
                .stride = stride,
                .shift_stride = shift_stride,
                .is_blocked = axis.is_blocked};
        stride *= axis.count;
        shift_stride *= axis.is_blocked ? ceil_div(axis.count, numeric::block_size) : axis.count;
    }
}

}  // namespace

MatrixProblem::MatrixProblem(const Context& context, graph::LayerId id)
    : sum_type_(sum_type_of(context.plan.layers[id])), clamp_(context.plan.layers[id].clamp) {
    const graph::Layer& layer = context.layer(id);
    views_.fill(context.output(id));
    views_[input_view] = context.input(id);
    if (context.schedule.has_fused_successor(id)) {
        const std::vector<graph::LayerId>& operands = context.layer(id + 1).inputs;
        epilogue_ = elementwise_operation(context.plan, id + 1);
        epilogue_table_bytes_ = parameters_view(context, id + 1).tile_bytes();
        has_residual_ = operands.size() == 2;
        results_operand_ = operands[0] == id ? 0 : 1;
        views_[output_view] = context.output(id + 1);
        if (has_residual_)
            views_[residual_view] = broadcast(context.input(id + 1, 1 - results_operand_), context.shape(id));
    }
    extents_.fill(1);
    if (layer.is<graph::Conv>()) {
        describe_convolution(context, id);
    } else {
        describe_product(context, id);
    }
    const std::span<const Axis> outputs = std::span(views_[output_view].axes).subspan(outer_axes_);
    for (const std::size_t index : position_loops) extents_[index] = outputs[index].count;
    extents_[loop::out_channels] = outputs.back().count / extents_[loop::groups];
    extents_[loop::in_channels] = views_[input_view].axes.back().count;
    if (!layer.is<graph::MatMul>()) describe_constant_weights(context, id);
    scales_ = records_view(context.schedule.layers[id].parameters_address, outputs.back().count,
                           isa::channel_scale_bytes(sum_type_), layer.is<graph::MatMul>());
    for (View& view : views_) {
        for (std::size_t axis = 0; axis < outer_axes_; ++axis) view.axes[axis].count = 1;
    }
}

void MatrixProblem::describe_convolution(const Context& context, graph::LayerId id) {
    const graph::Conv& conv = *context.layer(id).as<graph::Conv>();
    window_ = conv.window;
    skips_unread_inputs_ = context.schedule.board().mapper.skip_unread_inputs;
    extents_[loop::groups] = conv.groups;
    extents_[loop::tap_rows] = conv.window[0].kernel;
    extents_[loop::tap_cols] = conv.window[1].kernel;

    const std::span<View> activations(views_.data(), weights_view);
    for (View& view : activations) std::rotate(view.axes.end() - 3, view.axes.end() - 2, view.axes.end());
    outer_axes_ = merge_axes(activations, 0, views_[output_view].axes.size() - 3) - 1;

    // Under MX there is one group, or one channel in each.
    std::vector<Axis>& axes = views_[input_view].axes;
    const Axis channels = axes.back();
    const std::int64_t in_group = channels.count / conv.groups;
    if (conv.groups > 1 && in_group == 1) {
        axes.emplace_back();
    } else {
        axes.back().count = axes.back().limit = in_group;
        axes.insert(axes.end() - 1, Axis::whole(conv.groups, channels.stride * in_group));
    }
}

void MatrixProblem::describe_product(const Context& context, graph::LayerId id) {
    const graph::MatMul* product = context.layer(id).as<graph::MatMul>();
    const std::span<View> activations(views_.data(), weights_view);
    if (product == nullptr) {
        outer_axes_ = merge_axes(activations, 0, views_[output_view].axes.size() - 1) - 1;
    } else {
        std::vector<Axis>& right = (views_[weights_view] = context.input(id, 1)).axes;
        if (product->transposes_right) std::iter_swap(right.end() - 2, right.end() - 1);
        for (const std::size_t index : {input_view, weights_view}) {
            graph::Shape shape = context.shape(id);
            std::transform(views_[index].axes.end() - 2, views_[index].axes.end(), shape.end() - 2,
                           [](const Axis& axis) { return axis.count; });
            views_[index] = broadcast(views_[index], shape);
        }
        outer_axes_ = merge_axes(views_, 0, views_[output_view].axes.size() - 2);
        right.insert(right.begin() + outer_axes_, 2, Axis{});
    }
    for (View& view : activations) {
        view.axes.insert(view.axes.end() - 1, Axis{});
        view.axes.insert(view.axes.begin() + outer_axes_, Axis{});
    }
    views_[input_view].axes.insert(views_[input_view].axes.end() - 1, Axis{});
}

void MatrixProblem::describe_constant_weights(const Context& context, graph::LayerId id) {
    has_constant_weights_ = true;
    has_tiled_weights_ = context.schedule.board().mapper.tiled_weights;
    weights_address_ = context.schedule.layers[id].weights_address;
    const graph::Shape shape{extents_[loop::tap_rows], extents_[loop::tap_cols], extents_[loop::in_channels],
                             extents_[loop::groups] * extents_[loop::out_channels]};
    View& view = views_[weights_view] = dense_view(shape, context.plan.layers[id].weights.format, 3, 2);
    view.move_to(isa::Space::dram, weights_address_);
    for (std::size_t axis = 0; axis < outer_axes_; ++axis) {
        view.axes.insert(view.axes.begin() + axis, Axis::whole(views_[output_view].axes[axis].count, 0));
    }
}

std::int64_t MatrixProblem::required_granule(std::size_t index) const {
    const auto blocks = [&](std::size_t view, std::size_t from_last) {
        return views_[view].axes.rbegin()[from_last].is_blocked;
    };
    const bool blocks_outputs = blocks(output_view, 0);
    const bool has_groups = extents_[loop::groups] > 1;
    if (index == loop::in_channels && (blocks(input_view, 0) || blocks(weights_view, 1))) return numeric::block_size;
    if (index == loop::groups && (blocks(input_view, 1) || blocks_outputs)) return numeric::block_size;
    if (index == loop::out_channels && has_groups && required_granule(loop::groups) > 1) return extents_[index];
    return index == loop::out_channels && blocks_outputs ? numeric::block_size : 1;
}

std::vector<std::int64_t> MatrixProblem::signature() const {
    std::vector<std::int64_t> numbers(extents_.begin(), extents_.end());
    numbers.insert(numbers.end(), {repeats(), static_cast<std::int64_t>(sum_type_), has_constant_weights_,
                                   epilogue_ ? static_cast<std::int64_t>(epilogue_->index()) : -1,
                                   static_cast<std::int64_t>(epilogue_table_bytes_)});
    for (const graph::WindowAxis& side : window_)
        numbers.insert(numbers.end(), {side.stride, side.dilation, side.before});
    for (std::size_t index = 0; index < views_.size(); ++index) {
        const View& view = views_[index];
        if (index == residual_view && !has_residual_) continue;
        numbers.insert(numbers.end(), {view.format.bits, view.format.exponent_bits, view.format.block_shift_limit,
                                       index != results_view && view.space == isa::Space::scratchpad});
        for (const Axis& axis : view.axes) numbers.insert(numbers.end(), {axis.limit, axis.stride});
    }
    return numbers;
}

std::int64_t MatrixProblem::repeats() const {
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < outer_axes_; ++axis) count *= views_[output_view].axes[axis].limit;
    return count;
}

void MatrixProblem::for_each_repeat(const std::function<void()>& visit) {
    for (View& view : views_) {
        for (std::size_t axis = 0; axis < outer_axes_; ++axis) view.axes[axis].count = view.axes[axis].limit;
    }
    for_each_tile(views_, std::vector<std::int64_t>(outer_axes_, 1), 0, outer_axes_, visit);
}

isa::WindowAxis MatrixProblem::window_axis(const Box& box, std::size_t side, std::int64_t* step) const {
    const std::int64_t outputs = box.count[loop::rows + side];
    const std::int64_t taps = box.count[loop::tap_rows + side];
    std::int64_t stride = outputs > 1 ? window_[side].stride : 0;
    std::int64_t dilation = taps > 1 ? window_[side].dilation : 0;
    // Inputs that no tap reads are left in DRAM.
    const std::int64_t common = stride == 1 || dilation == 1 || !skips_unread_inputs_
                                    ? 1
                                    : std::max<std::int64_t>(1, std::gcd(stride, dilation));
    if (step != nullptr) *step = common;
    stride = std::max<std::int64_t>(1, stride / common);
    dilation = std::max<std::int64_t>(1, dilation / common);
    const std::int64_t inputs = (outputs - 1) * stride + (taps - 1) * dilation + 1;
    return {.inputs = static_cast<std::uint32_t>(std::min<std::int64_t>(inputs, INT32_MAX)),
            .outputs = static_cast<std::uint32_t>(outputs),
            .taps = static_cast<std::uint32_t>(taps),
            .stride = static_cast<std::uint32_t>(stride),
            .dilation = static_cast<std::uint32_t>(dilation)};
}

const View& MatrixProblem::input(const Box& box) {
    Axis* axes = &views_[input_view].axes[outer_axes_];
    narrow(axes[0], box.first[loop::images], box.count[loop::images]);
    for (std::size_t side = 0; side < 2; ++side) {
        const graph::WindowAxis& window = window_[side];
        const std::int64_t first = box.first[loop::rows + side] * window.stride +
                                   box.first[loop::tap_rows + side] * window.dilation - window.before;
        narrow(axes[1 + side], first, window_axis(box, side, &axes[1 + side].step).inputs);
    }
    narrow(axes[3], box.first[loop::groups], box.count[loop::groups]);
    narrow(axes[4], box.first[loop::in_channels], box.count[loop::in_channels]);
    return views_[input_view];
}

// A tile of several groups has all of their channels, so its channels are one run.
void MatrixProblem::narrow_channels(Axis& axis, const Box& box) const {
    narrow(axis, box.first[loop::groups] * extents_[loop::out_channels] + box.first[loop::out_channels],
           box.count[loop::groups] * box.count[loop::out_channels]);
}

const View& MatrixProblem::weights(const Box& box, const Extents& tile) {
    if (has_tiled_weights_ && tile != pitched_tile_) {
        pitched_tile_ = tile;
        tile_pitch_ = weights({.count = tile}, tile).tile_bytes();
    }
    View& view = views_[weights_view];
    Axis* axes = &view.axes[outer_axes_];
    narrow(axes[0], box.first[loop::tap_rows], box.count[loop::tap_rows]);
    narrow(axes[1], box.first[loop::tap_cols], box.count[loop::tap_cols]);
    narrow(axes[2], box.first[loop::in_channels], box.count[loop::in_channels]);
    narrow_channels(axes[3], box);
    if (has_tiled_weights_) {
        std::int64_t position = 0;
        for (const std::size_t index : weight_loops) {
            if (tile[index] >= extents_[index]) continue;
            position = position * ceil_div(extents_[index], tile[index]) + box.first[index] / tile[index];
        }
        pack(view);
        view.move_to(isa::Space::dram, weights_address_ + position * tile_pitch_);
    }
    return view;
}

std::uint64_t MatrixProblem::stored_weight_bytes(const Extents& tile) {
    if (!has_constant_weights_) return 0;
    const Extents& stored = has_tiled_weights_ ? tile : extents_;
    std::uint64_t bytes = weights({.count = stored}, stored).tile_bytes();
    for (const std::size_t index : weight_loops) bytes *= ceil_div(extents_[index], stored[index]);
    return bytes;
}

const View& MatrixProblem::scales(const Box& box) {
    narrow_channels(scales_.axes[0], box);
    return scales_;
}

const View& MatrixProblem::narrow_output(std::size_t index, const Box& box) {
    Axis* axes = &views_[index].axes[outer_axes_];
    for (const std::size_t position : position_loops) narrow(axes[position], box.first[position], box.count[position]);
    narrow_channels(axes[3], box);
    return views_[index];
}

const View& MatrixProblem::results(const Box& box) { return narrow_output(results_view, box); }
const View& MatrixProblem::residual(const Box& box) { return narrow_output(residual_view, box); }
const View& MatrixProblem::output(const Box& box) { return narrow_output(output_view, box); }

isa::Multiply MatrixProblem::multiply(const Box& box, isa::Dataflow dataflow) const {
    return {.input = {.format = views_[input_view].format},
            .weights = {.format = views_[weights_view].format},
            .sums = {.type = sum_type_},
            .images = static_cast<std::uint32_t>(box.count[loop::images]),
            .rows = window_axis(box, 0),
            .cols = window_axis(box, 1),
            .groups = static_cast<std::uint32_t>(box.count[loop::groups]),
            .in_channels = static_cast<std::uint32_t>(box.count[loop::in_channels]),
            .out_channels = static_cast<std::uint32_t>(box.count[loop::out_channels]),
            .accumulates = box.first[loop::in_channels] + box.first[loop::tap_rows] + box.first[loop::tap_cols] > 0,
            .dataflow = dataflow};
}

isa::Requantize MatrixProblem::requantize(const Box& box) const {
    const auto rows =
        static_cast<std::uint32_t>(box.count[loop::images] * box.count[loop::rows] * box.count[loop::cols]);
    const auto columns = static_cast<std::uint32_t>(box.count[loop::groups] * box.count[loop::out_channels]);
    return {.sums = {.words = {0, rows * columns}, .type = sum_type_},
            .scales = {0, columns * isa::channel_scale_bytes(sum_type_)},
            .clamp = clamp_,
            .output = {.format = views_[results_view].format},
            .rows = rows,
            .columns = columns};
}

}  // namespace qboard::compiler
