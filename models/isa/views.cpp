#include "models/isa/views.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "models/numeric/convolve.h"

namespace qboard::isa {
namespace {

void check(Buffer buffer, std::uint64_t needed, std::uint64_t capacity, std::string_view what, std::string_view unit) {
    if (std::uint64_t{buffer.address} + buffer.size > capacity) {
        throw Fault(fmt::format("the {} buffer, {} {} at {}, lies outside a memory of {}", what, buffer.size, unit,
                                buffer.address, capacity));
    }
    if (buffer.size < needed) {
        throw Fault(fmt::format("the {} buffer has {} {}, and its command needs {}", what, buffer.size, unit, needed));
    }
}

}  // namespace

std::size_t elements_of(std::initializer_list<std::uint64_t> shape) {
    constexpr std::uint64_t limit = std::numeric_limits<std::int32_t>::max();
    std::uint64_t elements = 1;
    for (const std::uint64_t size : shape) {
        elements *= size;
        if (size == 0 || size > limit || elements > limit) {
            throw Fault(fmt::format("a tile must have from 1 to {} elements", limit));
        }
    }
    return elements;
}

std::span<std::byte> bytes_of(ChipMemory memory, Buffer buffer, std::uint64_t needed, std::string_view what) {
    check(buffer, needed, memory.scratchpad.size(), what, "bytes");
    return memory.scratchpad.subspan(buffer.address, buffer.size);
}

std::byte* accumulator_bytes(ChipMemory memory, Buffer words, std::size_t needed) {
    check(words, needed, memory.accumulator.size() / accumulator_word_bytes, "sum", "words");
    return memory.accumulator.data() + words.address * accumulator_word_bytes;
}

ProductSizes sizes_of(const Multiply& command) {
    const WindowAxis& rows = command.rows;
    const WindowAxis& cols = command.cols;
    return {elements_of({command.images, rows.inputs, cols.inputs, command.groups, command.in_channels}),
            elements_of({rows.taps, cols.taps, command.in_channels, command.groups, command.out_channels}),
            elements_of({command.images, rows.outputs, cols.outputs, command.groups, command.out_channels})};
}

void check_form(const Transfer& transfer) {
    if (transfer.rank > max_dimensions || (transfer.indices.size != 0 && transfer.rank == 0) ||
        transfer.element_bits == 0 || transfer.element_bits > 64) {
        throw Fault(
            fmt::format("a transfer cannot have {} loops over {}-bit elements", transfer.rank, transfer.element_bits));
    }
}

Reach reach_of(const Transfer& transfer) {
    numeric::UInt128 tile_last = transfer.tile_offset;
    numeric::UInt128 home_last = 0;
    for (int i = 0; i < transfer.rank; ++i) {
        const Dimension& loop = transfer.dimensions[i];
        if (loop.count == 0) return {};
        const std::uint32_t rows = i == 0 && transfer.indices.size != 0 ? transfer.index_limit : loop.count;
        tile_last += numeric::UInt128{loop.count - 1} * loop.tile_stride;
        home_last += numeric::UInt128{rows - 1} * loop.home_stride;
    }
    return {(tile_last + 1) * transfer.element_bits, (home_last + 1) * transfer.element_bits};
}

std::span<std::byte> tile_bytes(ChipMemory memory, const Transfer& transfer, const Reach& reach) {
    const auto needed = static_cast<std::uint64_t>(std::min((reach.tile_bits + 7) / 8, numeric::UInt128{1} << 48));
    return bytes_of(memory, transfer.tile, needed, "transfer's tile");
}

std::uint64_t row_of(float index, std::uint32_t limit) {
    const double row = index < 0 ? double{index} + limit : index;
    if (row >= 0 && row < limit && row == std::floor(row)) return static_cast<std::uint64_t>(row);
    throw IndexFault(fmt::format("index {} is not a row of its table; use a whole number from 0 to {}", index,
                                 std::int64_t{limit} - 1));
}

numeric::Tile tile_of(ChipMemory memory, const Operand& operand, std::size_t elements, std::string_view what) {
    const numeric::Format& format = operand.format;
    if (!is_valid(format)) throw Fault(fmt::format("the {} tile has no valid format", what));
    numeric::Tile tile{format, elements,
                       bytes_of(memory, operand.codes, packed_bytes(elements, format.bits), what).data()};
    if (!format.is_block_scaled()) return tile;

    const std::size_t slab = elements_of({operand.block_axis, operand.block_inner});
    if (elements % slab != 0) {
        throw Fault(fmt::format("the {} tile's {} elements are not a multiple of its block shape, {} by {}", what,
                                elements, operand.block_axis, operand.block_inner));
    }
    const std::size_t blocks = (operand.block_axis + numeric::block_size - 1) / numeric::block_size;
    tile.shifts = bytes_of(memory, operand.shifts, elements / operand.block_axis * blocks, "block shift").data();
    tile.block_axis = operand.block_axis;
    tile.block_inner = operand.block_inner;
    return tile;
}

numeric::Tile output_of(ChipMemory memory, const Operand& operand, std::size_t elements) {
    if (operand.format.kind == numeric::FormatKind::float64) throw Fault("no unit writes float64");
    return tile_of(memory, operand, elements, "output");
}

numeric::Tile input_of(ChipMemory memory, const Operand& operand, std::size_t elements, std::string_view what) {
    const numeric::Tile tile = tile_of(memory, operand, elements, what);
    if (tile.format.kind == numeric::FormatKind::float64 ||
        largest_magnitude(tile.format) >> numeric::widest_level_bits != 0) {
        throw Fault(fmt::format("the {} tile is too wide to compute with: levels have at most {} bits, and floats 32",
                                what, numeric::widest_level_bits));
    }
    return tile;
}

}  // namespace qboard::isa
