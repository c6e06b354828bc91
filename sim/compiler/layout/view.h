#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/dma/commands.h"
#include "sim/graph/tensor.h"

namespace qboard::compiler {

constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr std::int64_t round_up(std::int64_t value, std::int64_t unit) { return ceil_div(value, unit) * unit; }

/// The tile size, at most `size`, that splits `extent` most evenly into as few tiles, in whole granules.
constexpr std::int64_t balanced(std::int64_t extent, std::int64_t size, std::int64_t granule = 1) {
    if (size >= extent) return extent;
    const std::int64_t whole_granules = std::max(granule, size / granule * granule);
    return std::min(extent, round_up(ceil_div(extent, ceil_div(extent, whole_granules)), granule));
}

/// Positions `first + i * step`, for i below `count`, on a stored axis. Those outside 0..`limit` are padding.
struct Axis {
    std::int64_t count = 1;
    std::int64_t first = 0;
    std::int64_t step = 1;
    std::int64_t limit = 1;
    /// In elements.
    std::int64_t stride = 0;
    /// MX only: the stride of the shift bytes, and whether blocks run along this axis.
    std::int64_t shift_stride = 0;
    bool is_blocked = false;

    static Axis whole(std::int64_t count, std::int64_t stride) {
        return {.count = count, .limit = count, .stride = stride};
    }
    bool is_whole() const { return first == 0 && step == 1 && count == limit; }
    auto operator<=>(const Axis&) const = default;
};

/// Part of a stored tensor. As a tile it is dense, with its axes in this order.
struct View {
    isa::Space space = isa::Space::dram;
    std::uint64_t address = 0;
    std::uint64_t shifts_address = 0;
    numeric::Format format;
    std::vector<Axis> axes;
    /// Of the whole tensor's codes.
    std::uint64_t tensor_bytes = 0;
    /// Elements from `address` to position 0 of every axis.
    std::int64_t offset = 0;

    std::int64_t elements() const;
    /// Scratchpad bytes that it takes as a tile.
    std::uint64_t tile_bytes() const;
    /// Puts it at this address, its MX shifts after its codes.
    void move_to(isa::Space new_space, std::uint64_t new_address);
    auto operator<=>(const View&) const = default;
};

graph::Shape shape_of(const View& view);

/// Scratchpad bytes of the same tile in another format.
std::uint64_t tile_bytes_as(const View& view, const numeric::Format& format);

/// What is left to compare when it does not matter where in its memory a view lies.
View without_addresses(View view);

/// These positions of an axis, as a tensor of their own.
View sliced(View view, std::size_t axis, std::int64_t first, std::int64_t count);

/// A tensor in C order but for the axis `innermost`. For MX, blocks run along `block_axis`.
View dense_view(const graph::Shape& shape, const numeric::Format& format, std::size_t innermost,
                std::size_t block_axis = 0);

/// The view with its axes in this order.
View permuted(View view, std::span<const std::size_t> order);

/// The view repeated to `shape`. Axis 0 is the batch in both; the others line up from the last.
View broadcast(View view, const graph::Shape& shape);

/// Drops and joins axes from `begin` to `end` wherever every view allows it, and returns the new `end`.
/// At least one axis stays.
std::size_t merge_axes(std::span<View> views, std::size_t begin, std::size_t end);

/// The view as a tile that starts at this scratchpad address.
isa::Operand operand_at(const View& view, std::uint32_t address);
isa::Operand operand_at(const View& view, std::uint32_t address, const numeric::Format& format);

isa::Transfer transfer_of_codes(const View& view, const isa::Operand& tile, isa::Direction direction, isa::Role role);
isa::Transfer transfer_of_shifts(const View& view, const isa::Operand& tile, isa::Direction direction, isa::Role role);

}  // namespace qboard::compiler
