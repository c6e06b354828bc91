#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "models/numeric/convert.h"
#include "models/numeric/instruction_set.h"
#include "models/numeric/packing.h"
#include "models/numeric/rounding_kernels.h"
#include "models/numeric/wide.h"

namespace qboard::numeric {
namespace {

/// Powers of two past this one take any float beyond every format's range, or below it. Holding exponents to it keeps
/// products clear of binary64's own limits.
constexpr int exponent_limit = 600;

constexpr std::array<ChannelScale, 1> unit_scale{};

double bounded_power_of_two(int exponent) {
    return power_of_two(std::clamp(exponent, -exponent_limit, exponent_limit));
}

/// What the kernels' own product would be.
double round_to_odd(ExactLevel level) {
    // Two's complement needs no sign here: setting the floor's last bit gives the odd neighbor either way.
    const int excess = std::max(0, significant_bits(level.value) - binary64_bits);
    const bool is_inexact = (level.value & ((Int128{1} << excess) - 1)) != 0;
    const std::int64_t odd = static_cast<std::int64_t>(level.value >> excess) | (is_inexact ? 1 : 0);
    return static_cast<double>(odd) * bounded_power_of_two(excess - level.shift);
}

/// Lasts until the next call.
Scaling scaling_for(std::span<const ChannelScale> columns, bool adds_biases, Clamp clamp) {
    thread_local Scratch scratch;
    std::size_t period = columns.size();
    while (period < most_lanes) period *= 2;
    const std::size_t size = period + most_lanes;
    const auto biases = scratch.take<double>(2 * size).first(size);
    const std::span ratios(biases.data() + size, size);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto bias = adds_biases ? static_cast<std::int64_t>(columns[i].bias) : 0;
        // Only -0 leaves both zeros as they are.
        biases[i] = bias == 0 ? -0.0 : static_cast<double>(bias);
        ratios[i] = columns[i].multiplier.mantissa * bounded_power_of_two(-columns[i].multiplier.shift);
    }
    for (std::size_t i = columns.size(); i < size; ++i) {
        biases[i] = biases[i - columns.size()];
        ratios[i] = ratios[i - columns.size()];
    }
    return {biases.data(), ratios.data(), period, {clamp.lowest + 0.0, clamp.highest + 0.0}};
}

template <class Value>
Exceptions round_and_pack(std::span<const Value> values, const Scaling& scaling, const Tile& tile) {
    thread_local Scratch scratch;
    const auto with = [&]<class Word>(std::span<Word> codes, auto round) {
        const Exceptions exceptions = round(values, scaling, tile.format, codes.data());
        pack(codes, tile);
        return exceptions;
    };
    const auto& kernels = std::get<RoundingKernels<Value>>(rounding_kernels());
    return tile.format.bits <= 8 ? with(scratch.take<std::uint8_t>(values.size()), kernels.round_narrow)
                                 : with(scratch.take<Code>(values.size()), kernels.round_wide);
}

/// Writes each block's shift, and divides its levels by it.
void share_shifts(std::span<double> levels, const Tile& tile) {
    const int element_exponent = bit_length(highest_level(tile.format)) - 1;
    const std::size_t inner = tile.block_inner;
    for_each_block_row(tile, [&](std::size_t first, std::size_t rows, std::byte* shifts) {
        for (std::size_t i = 0; i < inner; ++i) {
            double* block = &levels[first + i];
            double peak = 0;
            for (std::size_t row = 0; row < rows; ++row) peak = std::max(peak, std::abs(block[row * inner]));
            const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(peak) >> 52) - 1023;
            const int shift = std::clamp<int>(exponent - element_exponent, 0, tile.format.block_shift_limit);
            shifts[i] = static_cast<std::byte>(shift);
            for (std::size_t row = 0; row < rows; ++row) block[row * inner] *= power_of_two(-shift);
        }
    });
}

void store_floats(std::span<double> scaled, std::span<const ChannelScale> columns, Clamp clamp, const Tile& tile) {
    if (std::ranges::any_of(columns, [](const ChannelScale& column) { return column.float_bias != 0; })) {
        for (std::size_t first = 0; first < scaled.size(); first += columns.size()) {
            for (std::size_t i = 0; i < columns.size(); ++i) scaled[first + i] += columns[i].float_bias;
        }
    }
    std::byte* next = tile.codes;
    for (const double value : scaled) {
        const auto nearest = static_cast<float>(std::min(std::max(value, clamp.lowest), clamp.highest));
        std::memcpy(next, &nearest, sizeof nearest);
        next += sizeof nearest;
    }
}

/// For values that binary64 holds exactly, with or without their biases.
template <class Value>
Exceptions encode_exact(std::span<const Value> values, std::span<const ChannelScale> columns, bool adds_biases,
                        Clamp clamp, const Tile& tile) {
    const bool to_floats = tile.format.is_float();
    const Scaling scaling = scaling_for(columns, adds_biases, to_floats ? Clamp{} : clamp);
    if (!to_floats && !tile.format.is_block_scaled()) return round_and_pack(values, scaling, tile);

    thread_local Scratch scratch;
    const auto scaled = scratch.take<double>(values.size());
    std::get<RoundingKernels<Value>>(rounding_kernels()).scale(values, scaling, scaled.data());
    if (to_floats) {
        store_floats(scaled, columns, clamp, tile);
        return {};
    }
    share_shifts(scaled, tile);
    return round_and_pack<double>(scaled, scaling_for(unit_scale, false, {}), tile);
}

/// Writes `convert(value, its column's scale)` for each value.
template <class Value, class Convert>
void by_columns(std::span<const Value> values, std::span<const ChannelScale> columns, std::span<double> results,
                Convert convert) {
    std::size_t column = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        results[i] = convert(values[i], columns[column]);
        if (++column == columns.size()) column = 0;
    }
}

template <class Sum>
Exceptions encode_wide(std::span<const Sum> sums, std::span<const ChannelScale> columns, Clamp clamp,
                       const Tile& tile) {
    thread_local Scratch scratch;
    const auto levels = scratch.take<double>(sums.size());
    // Most tiles use far less than their type's range.
    Int128 used_bits = vectorized([=] {
        Sum bits = 0;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            bits |= sums[i] ^ (sums[i] >> (8 * sizeof(Sum) - 1));
            levels[i] = static_cast<double>(static_cast<std::int64_t>(sums[i]));
        }
        return bits;
    });
    for (const ChannelScale& column : columns) used_bits |= column.bias ^ (column.bias >> 127);
    if (bit_length(used_bits) < binary64_bits) return encode_exact<double>(levels, columns, true, clamp, tile);

    by_columns(sums, columns, levels, [](Sum sum, const ChannelScale& column) {
        return round_to_odd(multiply_exactly(sum + column.bias, column.multiplier));
    });
    return encode_exact<double>(levels, unit_scale, false, clamp, tile);
}

}  // namespace

template <class Value>
Exceptions encode_tile(std::span<const Value> values, std::span<const ChannelScale> columns, Clamp clamp,
                       const Tile& tile) {
    if constexpr (std::is_same_v<Value, std::int64_t> || std::is_same_v<Value, Int128>) {
        return encode_wide(values, columns, clamp, tile);
    } else {
        return encode_exact(values, columns, std::is_integral_v<Value>, clamp, tile);
    }
}

template Exceptions encode_tile(std::span<const std::int32_t>, std::span<const ChannelScale>, Clamp, const Tile&);
template Exceptions encode_tile(std::span<const std::int64_t>, std::span<const ChannelScale>, Clamp, const Tile&);
template Exceptions encode_tile(std::span<const Int128>, std::span<const ChannelScale>, Clamp, const Tile&);
template Exceptions encode_tile(std::span<const float>, std::span<const ChannelScale>, Clamp, const Tile&);
template Exceptions encode_tile(std::span<const double>, std::span<const ChannelScale>, Clamp, const Tile&);

Exceptions convert_tile(const Tile& source, std::span<const ChannelScale> columns, Clamp clamp, const Tile& target) {
    thread_local Scratch scratch;
    if (source.format.kind == FormatKind::float32) {
        const auto values = scratch.take<float>(source.elements);
        decode_tile(source, values);
        return encode_tile<float>(values, columns, clamp, target);
    }
    const auto values = scratch.take<double>(source.elements);
    decode_tile(source, values);
    if (source.format.kind != FormatKind::float64) return encode_tile<double>(values, columns, clamp, target);

    by_columns<double>(values, columns, values, [](double value, const ChannelScale& column) {
        return std::isnan(value) ? value : round_to_odd(exact_level(value, column.multiplier));
    });
    return encode_tile<double>(values, unit_scale, clamp, target);
}

}  // namespace qboard::numeric
