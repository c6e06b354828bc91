#include "models/numeric/float_layers.h"

#include <algorithm>
#include <cstring>

#include "models/numeric/instruction_set.h"
#include "models/numeric/scratch.h"
#include "models/numeric/wide.h"

namespace qboard::numeric {

template <class Value>
void finish_floats(std::span<const Value> values, std::span<const ChannelScale> columns, Clamp clamp,
                   const Tile& target) {
    // A shift past this takes any binary32 out of range, and stopping here keeps each ratio finite.
    constexpr int shift_limit = 960;
    // Few columns repeat to make a row that is worth a loop.
    constexpr std::size_t least_row = 64;
    thread_local Scratch scratch;
    const std::size_t row = columns.size() * ((least_row + columns.size() - 1) / columns.size());
    double* ratios = scratch.take<double>(2 * row).data();
    double* biases = ratios + row;
    for (std::size_t i = 0; i < row; ++i) {
        const ChannelScale& column = columns[i % columns.size()];
        ratios[i] =
            column.multiplier.mantissa * power_of_two(-std::clamp(column.multiplier.shift, -shift_limit, shift_limit));
        // Only -0 leaves both zeros as they are.
        biases[i] = column.float_bias == 0 ? -0.0 : column.float_bias;
    }
    vectorized([=, results = target.codes] {
        for (std::size_t first = 0; first < values.size(); first += row) {
            const std::size_t count = std::min(row, values.size() - first);
            for (std::size_t i = 0; i < count; ++i) {
                const double exact = values[first + i] * ratios[i] + biases[i];
                const auto nearest = static_cast<float>(std::min(std::max(exact, clamp.lowest), clamp.highest));
                std::memcpy(results + (first + i) * sizeof nearest, &nearest, sizeof nearest);
            }
        }
    });
}

template void finish_floats(std::span<const float>, std::span<const ChannelScale>, Clamp, const Tile&);
template void finish_floats(std::span<const double>, std::span<const ChannelScale>, Clamp, const Tile&);

void finish_floats(const Tile& source, std::span<const ChannelScale> columns, Clamp clamp, const Tile& target) {
    thread_local Scratch scratch;
    const auto values = scratch.take<double>(source.elements);
    decode_tile(source, values);
    finish_floats<double>(values, columns, clamp, target);
}

}  // namespace qboard::numeric
