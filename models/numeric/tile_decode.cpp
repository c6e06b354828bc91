#include <algorithm>
#include <bit>
#include <cstring>

#include "models/numeric/packing.h"
#include "models/numeric/targets.h"
#include "models/numeric/wide.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numeric/tile_decode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Plain loops, which compilers vectorize for each target.
HWY_BEFORE_NAMESPACE();
namespace qboard::numeric::HWY_NAMESPACE {

template <class Word, class Level>
void decode_integers(const Format& format, std::span<const Word> codes, Level* HWY_RESTRICT levels) {
    // Flipping a sign bit makes the code an unsigned offset from the lowest level.
    using Whole = std::conditional_t<sizeof(Word) == 1, std::int16_t, std::int64_t>;
    const auto flip = static_cast<Word>(format.is_signed ? Code{1} << (format.bits - 1) : 0);
    const auto origin = static_cast<Whole>(Whole{flip} + format.zero_point);
    for (std::size_t i = 0; i < codes.size(); ++i) {
        levels[i] = static_cast<Level>(static_cast<Whole>(static_cast<Word>(codes[i] ^ flip) - origin));
    }
}

template <class Word, class Level>
void decode_minifloats(const Format& format, std::span<const Word> codes, Level* HWY_RESTRICT levels) {
    const int mantissa_bits = format.mantissa_bits();
    const auto mask = static_cast<std::int32_t>(code_mask(format.bits - 1));
    const auto highest = static_cast<std::int32_t>(format.highest_code());
    for (std::size_t i = 0; i < codes.size(); ++i) {
        const auto code = static_cast<std::int32_t>(codes[i]);
        const std::int32_t magnitude = HWY_MIN(code & mask, highest);
        const std::int32_t shift = HWY_MAX(magnitude >> mantissa_bits, 1) - 1;
        const std::int32_t significand = magnitude - (shift << mantissa_bits);
        const std::int32_t with_sign = code > mask ? -significand : significand;
        if constexpr (std::is_integral_v<Level>) {
            levels[i] = static_cast<Level>(with_sign << shift);
        } else {
            levels[i] = static_cast<float>(with_sign) * std::bit_cast<float>((shift + 127) << 23);
        }
    }
}

template <class Level>
void shift_blocks(const Tile& tile, Level* levels, Scratch& scratch) {
    const std::size_t inner = tile.block_inner;
    Level* HWY_RESTRICT factors = scratch.take<Level>(inner).data();
    for_each_block_row(tile, [&](std::size_t first, std::size_t rows, const std::byte* shifts) HWY_ATTR {
        for (std::size_t i = 0; i < inner; ++i) {
            const int shift = HWY_MIN(static_cast<int>(shifts[i]), int{tile.format.block_shift_limit});
            factors[i] = static_cast<Level>(power_of_two(shift));
        }
        Level* HWY_RESTRICT block = levels + first;
        if (inner == 1) {
            for (std::size_t row = 0; row < rows; ++row) block[row] *= factors[0];
            return;
        }
        for (std::size_t row = 0; row < rows; ++row, block += inner) {
            for (std::size_t i = 0; i < inner; ++i) block[i] *= factors[i];
        }
    });
}

template <class Level>
void decode(const Tile& tile, Level* levels, Scratch& scratch) {
    const Format& format = tile.format;
    if (format.kind == FormatKind::integer) {
        format.bits <= 8 ? decode_integers(format, unpack_narrow(tile, scratch), levels)
                         : decode_integers(format, unpack_wide(tile, scratch), levels);
    } else {
        format.bits <= 8 ? decode_minifloats(format, unpack_narrow(tile, scratch), levels)
                         : decode_minifloats(format, unpack_wide(tile, scratch), levels);
    }
    if (format.is_block_scaled()) shift_blocks(tile, levels, scratch);
}

void decode_shorts(const Tile& tile, std::int16_t* levels, Scratch& scratch) { decode(tile, levels, scratch); }
void decode_doubles(const Tile& tile, double* levels, Scratch& scratch) { decode(tile, levels, scratch); }

}  // namespace qboard::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace qboard::numeric {

HWY_EXPORT(decode_shorts);
HWY_EXPORT(decode_doubles);

namespace {

template <class Stored, class Level>
void decode_through(const Tile& tile, std::span<Level> levels) {
    thread_local Scratch scratch;
    const auto stored = scratch.take<Stored>(tile.elements);
    decode_tile(tile, stored);
    std::ranges::transform(stored, levels.begin(), [](Stored value) { return static_cast<Level>(value); });
}

}  // namespace

template <class Level>
void decode_tile(const Tile& tile, std::span<Level> levels) {
    thread_local Scratch scratch;
    if constexpr (std::is_same_v<Level, std::int16_t>) {
        HWY_DYNAMIC_DISPATCH(decode_shorts)(tile, levels.data(), scratch);
    } else if (std::is_floating_point_v<Level> && tile.format.is_float() && tile.format.bits == 8 * sizeof(Level)) {
        std::memcpy(levels.data(), tile.codes, tile.elements * sizeof(Level));
    } else if constexpr (std::is_same_v<Level, double>) {
        if (tile.format.is_float()) return decode_through<float>(tile, levels);
        HWY_DYNAMIC_DISPATCH(decode_doubles)(tile, levels.data(), scratch);
    } else {
        decode_through<double>(tile, levels);
    }
}

template void decode_tile(const Tile&, std::span<std::int16_t>);
template void decode_tile(const Tile&, std::span<std::int64_t>);
template void decode_tile(const Tile&, std::span<float>);
template void decode_tile(const Tile&, std::span<double>);

}  // namespace qboard::numeric
#endif
