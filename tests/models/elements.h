#pragma once

#include <cmath>

#include "models/quantization_unit/channel_scales.h"
#include "models/vector_unit/commands.h"
#include "tests/models/chip.h"

// For the tests that hold a unit's datapath to the scalar arithmetic.
namespace qboard::isa {

using namespace numeric;
using test::Chip;

/// Runs `body(format, chip, random)` for every format on every target.
template <class Body>
void for_each_format(Body body) {
    test::on_each_target([&] {
        std::mt19937_64 random(7);
        for (const Format& format : test::code_formats()) {
            INFO(name_of(format));
            Chip chip;
            body(format, chip, random);
        }
    });
}

inline Format any_format(std::mt19937_64& random) {
    static const auto formats = test::code_formats();
    return formats[random() % formats.size()];
}

inline double full_scale(const Format& format) { return static_cast<double>(largest_magnitude(format)); }

/// Near `ratio`, and half of the time a power of two, which makes ties.
inline Multiplier multiplier_near(double ratio, std::mt19937_64& random) {
    if (random() % 2 == 0) return multiplier_for(std::ldexp(1.0, std::ilogb(ratio)));
    return multiplier_for(ratio * std::uniform_real_distribution(0.5, 2.0)(random));
}

inline Clamp any_clamp(const Format& format, std::mt19937_64& random) {
    if (random() % 3 == 0) return {0, std::floor(full_scale(format) / 3)};
    return random() % 2 == 0 ? Clamp{} : Clamp{.lowest = 0};
}

inline Buffer store_scales(Chip& chip, SumType type, const std::vector<ChannelScale>& scales) {
    const std::size_t size = channel_scale_bytes(type);
    const Buffer buffer = chip.allocate(scales.size() * size);
    for (std::size_t i = 0; i < scales.size(); ++i)
        write_channel_scale(type, scales[i], {chip.at(buffer) + i * size, size});
    return buffer;
}

template <class Value>
void require_result(Chip& chip, const Result& result, const std::vector<Value>& values, Counts counts) {
    std::vector<ExactLevel> levels;
    for (const Value value : values) levels.push_back(scale_exactly(value, result.multiplier, result.clamp));
    chip.require_encodes(result.tile, levels, counts);
}

}  // namespace qboard::isa
