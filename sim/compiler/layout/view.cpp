#include "sim/compiler/layout/view.h"

#include <algorithm>

namespace qboard::compiler {
namespace {

/// Tiles and their shifts start where any element type may be read.
constexpr std::int64_t tile_alignment = 8;

std::int64_t aligned_code_bytes(const View& view, const numeric::Format& format) {
    return round_up(isa::packed_bytes(view.elements(), format.bits), tile_alignment);
}

/// The same axis over the shift bytes. Tiles start on whole blocks.
Axis shift_axis(Axis axis) {
    axis.stride = axis.shift_stride;
    if (axis.is_blocked) {
        axis.count = ceil_div(axis.count, numeric::block_size);
        axis.first /= numeric::block_size;
        axis.limit = ceil_div(axis.limit, numeric::block_size);
    }
    return axis;
}

std::int64_t shift_bytes(const View& view) {
    if (!view.format.is_block_scaled()) return 0;
    std::int64_t bytes = 1;
    for (const Axis& axis : view.axes) bytes *= shift_axis(axis).count;
    return bytes;
}

/// Adds a loop for the stored part of each axis. The rest of the tile is filled.
template <class Project>
void add_loops(isa::Transfer& transfer, const View& view, Project project) {
    std::int64_t tile_stride = 1;
    std::int64_t home_offset = 0;
    for (auto position = view.axes.rbegin(); position != view.axes.rend(); ++position) {
        const Axis axis = project(*position);
        std::int64_t begin = 0;
        std::int64_t end = axis.count;
        if (axis.first < 0 || axis.first + (axis.count - 1) * axis.step >= axis.limit) {
            transfer.fills = true;
            if (axis.first < 0) begin = ceil_div(-axis.first, axis.step);
            end = axis.first >= axis.limit ? 0 : std::min(end, ceil_div(axis.limit - axis.first, axis.step));
        }
        if (end <= begin) {
            transfer.dimensions = {};
            transfer.dimensions[0].count = 0;
            transfer.rank = 1;
            transfer.tile_offset = 0;
            return;
        }
        home_offset += (axis.first + begin * axis.step) * axis.stride;
        transfer.tile_offset += begin * tile_stride;
        if (end - begin > 1) {
            isa::add_dimension(transfer, {.count = static_cast<std::uint32_t>(end - begin),
                                          .tile_stride = static_cast<std::uint32_t>(tile_stride),
                                          .home_stride = static_cast<std::uint64_t>(axis.step * axis.stride)});
        }
        tile_stride *= axis.count;
    }
    transfer.home_bit += home_offset * transfer.element_bits;
}

bool can_join(const Axis& outer, const Axis& inner) {
    return outer.is_whole() && inner.is_whole() && !outer.is_blocked && !inner.is_blocked &&
           outer.stride == inner.stride * inner.count && outer.shift_stride == inner.shift_stride * inner.count;
}

}  // namespace

std::int64_t View::elements() const {
    std::int64_t product = 1;
    for (const Axis& axis : axes) product *= axis.count;
    return product;
}

std::uint64_t View::tile_bytes() const { return tile_bytes_as(*this, format); }

graph::Shape shape_of(const View& view) {
    graph::Shape shape(view.axes.size());
    std::ranges::transform(view.axes, shape.begin(), &Axis::count);
    return shape;
}

std::uint64_t tile_bytes_as(const View& view, const numeric::Format& format) {
    return aligned_code_bytes(view, format) + round_up(shift_bytes(view), tile_alignment);
}

View without_addresses(View view) {
    view.address = view.shifts_address = view.offset = 0;
    return view;
}

View sliced(View view, std::size_t axis, std::int64_t first, std::int64_t count) {
    Axis& cut = view.axes[axis];
    view.offset += first * cut.stride;
    view.shifts_address += first * cut.shift_stride;
    cut.count = cut.limit = count;
    return view;
}

void View::move_to(isa::Space new_space, std::uint64_t new_address) {
    space = new_space;
    address = new_address;
    shifts_address = address + aligned_code_bytes(*this, format);
}

View dense_view(const graph::Shape& shape, const numeric::Format& format, std::size_t innermost,
                std::size_t block_axis) {
    View view{.format = format, .axes = std::vector<Axis>(shape.size())};
    std::int64_t stride = 1;
    std::int64_t shift_stride = format.is_block_scaled() ? 1 : 0;
    const auto place = [&](std::size_t index) {
        Axis& axis = view.axes[index] = Axis::whole(shape[index], stride);
        axis.shift_stride = shift_stride;
        axis.is_blocked = format.is_block_scaled() && index == block_axis;
        stride *= axis.count;
        shift_stride *= shift_axis(axis).count;
    };
    place(innermost);
    for (std::size_t index = shape.size(); index-- > 0;) {
        if (index != innermost) place(index);
    }
    view.tensor_bytes = isa::packed_bytes(stride, format.bits);
    return view;
}

View permuted(View view, std::span<const std::size_t> order) {
    std::vector<Axis> axes;
    axes.reserve(order.size());
    for (const std::size_t index : order) axes.push_back(view.axes[index]);
    view.axes = std::move(axes);
    return view;
}

View broadcast(View view, const graph::Shape& shape) {
    view.axes.insert(view.axes.begin() + 1, shape.size() - view.axes.size(), Axis{});
    for (std::size_t index = 0; index < shape.size(); ++index) {
        if (view.axes[index].count != shape[index]) view.axes[index] = Axis::whole(shape[index], 0);
    }
    return view;
}

std::size_t merge_axes(std::span<View> views, std::size_t begin, std::size_t end) {
    const auto erase = [&](std::size_t index) {
        for (View& view : views) view.axes.erase(view.axes.begin() + index);
        --end;
    };
    for (std::size_t index = end; index-- > begin && end - begin > 1;) {
        const auto is_single = [&](const View& view) {
            return view.axes[index].is_whole() && view.axes[index].count == 1;
        };
        if (std::ranges::all_of(views, is_single)) erase(index);
    }
    for (std::size_t index = end; index-- > begin + 1;) {
        const auto joins = [&](const View& view) { return can_join(view.axes[index - 1], view.axes[index]); };
        if (!std::ranges::all_of(views, joins)) continue;
        for (View& view : views) {
            Axis& inner = view.axes[index];
            inner.limit = inner.count *= view.axes[index - 1].count;
        }
        erase(index - 1);
    }
    return end;
}

isa::Operand operand_at(const View& view, std::uint32_t address) { return operand_at(view, address, view.format); }

isa::Operand operand_at(const View& view, std::uint32_t address, const numeric::Format& format) {
    isa::Operand tile{.codes = {address, static_cast<std::uint32_t>(isa::packed_bytes(view.elements(), format.bits))},
                      .format = format};
    if (!format.is_block_scaled()) return tile;
    tile.shifts = {static_cast<std::uint32_t>(address + aligned_code_bytes(view, format)),
                   static_cast<std::uint32_t>(shift_bytes(view))};
    tile.block_axis = 1;
    for (const Axis& axis : view.axes) {
        tile.block_inner = axis.is_blocked ? 1 : tile.block_inner * axis.count;
        if (axis.is_blocked) tile.block_axis = axis.count;
    }
    return tile;
}

isa::Transfer transfer_of_codes(const View& view, const isa::Operand& tile, isa::Direction direction, isa::Role role) {
    isa::Transfer transfer{.direction = direction,
                           .space = view.space,
                           .role = role,
                           .element_bits = view.format.bits,
                           .home_bit = view.address * 8 + view.offset * view.format.bits,
                           .tile = tile.codes,
                           .reuse_bytes = view.tensor_bytes};
    add_loops(transfer, view, [](const Axis& axis) { return axis; });
    if (transfer.fills) transfer.fill_code = numeric::zero_code(view.format);
    return transfer;
}

isa::Transfer transfer_of_shifts(const View& view, const isa::Operand& tile, isa::Direction direction, isa::Role role) {
    isa::Transfer transfer{.direction = direction,
                           .space = view.space,
                           .role = role,
                           .home_bit = view.shifts_address * 8,
                           .tile = tile.shifts};
    add_loops(transfer, view, shift_axis);
    return transfer;
}

}  // namespace qboard::compiler
