#pragma once

#include <cstring>
#include <initializer_list>
#include <string_view>

#include "models/isa/execute.h"

// A command's buffers as host memory. Each function throws `Fault` unless the buffer lies within its memory and holds
// what is asked of it. `what` names the buffer in that message.
namespace qboard::isa {

/// The product of a shape, which must be from 1 to 2^31 - 1.
std::size_t elements_of(std::initializer_list<std::uint64_t> shape);

std::span<std::byte> bytes_of(ChipMemory memory, Buffer buffer, std::uint64_t needed, std::string_view what);

numeric::Tile tile_of(ChipMemory memory, const Operand& operand, std::size_t elements, std::string_view what);

/// As `tile_of`, for a tile to be written, which cannot be float64.
numeric::Tile output_of(ChipMemory memory, const Operand& operand, std::size_t elements);

/// As `tile_of`, for a tile to compute with: float32, or levels that the datapath holds.
numeric::Tile input_of(ChipMemory memory, const Operand& operand, std::size_t elements, std::string_view what);

std::byte* accumulator_bytes(ChipMemory memory, Buffer words, std::size_t needed);

/// Elements in each of a product's tiles.
struct ProductSizes {
    std::size_t inputs;
    std::size_t weights;
    std::size_t sums;
};
ProductSizes sizes_of(const Multiply& command);

/// Checks a transfer's rank and width, which the functions below take for granted.
void check_form(const Transfer& transfer);

/// Bits up to the end of a transfer's last element: from the start of its tile, and from `home_bit`. 0 if none moves.
struct Reach {
    numeric::UInt128 tile_bits = 0;
    numeric::UInt128 home_bits = 0;
};
Reach reach_of(const Transfer& transfer);

std::span<std::byte> tile_bytes(ChipMemory memory, const Transfer& transfer, const Reach& reach);

/// The row of a table that an index names. Throws `IndexFault`.
std::uint64_t row_of(float index, std::uint32_t limit);

template <class Sum>
std::span<Sum> sums_of(ChipMemory memory, Buffer words, std::size_t count) {
    return {reinterpret_cast<Sum*>(accumulator_bytes(memory, words, count)), count};
}

/// Calls `visit` with a span of the sums' own type.
template <class Visit>
auto visit_sums(ChipMemory memory, const Sums& sums, std::size_t count, Visit visit) {
    switch (sums.type) {
        case SumType::int32:
            return visit(sums_of<std::int32_t>(memory, sums.words, count));
        case SumType::int64:
            return visit(sums_of<std::int64_t>(memory, sums.words, count));
        case SumType::int128:
            return visit(sums_of<numeric::Int128>(memory, sums.words, count));
        case SumType::float32:
            return visit(sums_of<float>(memory, sums.words, count));
    }
    throw Fault("a command names no known type of sum");
}

/// A copy, since the scratchpad promises no alignment.
template <class Word>
std::span<const Word> words_of(ChipMemory memory, Buffer buffer, std::size_t count, std::string_view what,
                               numeric::Scratch& scratch) {
    const auto bytes = bytes_of(memory, buffer, count * sizeof(Word), what);
    const auto words = scratch.take<Word>(count);
    std::memcpy(words.data(), bytes.data(), words.size_bytes());
    return words;
}

template <class Level>
std::span<Level> levels_of(const numeric::Tile& tile, numeric::Scratch& scratch) {
    const auto levels = scratch.take<Level>(tile.elements);
    decode_tile(tile, levels);
    return levels;
}

}  // namespace qboard::isa
