#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "models/numeric/tile.h"

// A value and a multiplier are each exact in binary64, and their product is rounded to odd: cut to 53 bits, with the
// last bit set if anything was lost. Rounding that again, to 51 bits or fewer, gives what the exact product would.
namespace qboard::numeric {

inline constexpr std::size_t most_lanes = 16;

/// Element `i` becomes `(value + biases[i % period]) * ratios[i % period]`, clamped. The period is at least
/// `most_lanes`, and the arrays go on for that many more.
struct Scaling {
    const double* biases = nullptr;
    const double* ratios = nullptr;
    std::size_t period = 0;
    Clamp clamp;
};

/// Results must have slack.
template <class Value>
struct RoundingKernels {
    void (*scale)(std::span<const Value> values, const Scaling& scaling, double* scaled);
    Exceptions (*round_narrow)(std::span<const Value> values, const Scaling& scaling, const Format& format,
                               std::uint8_t* codes);
    Exceptions (*round_wide)(std::span<const Value> values, const Scaling& scaling, const Format& format, Code* codes);
};

using AllRoundingKernels = std::tuple<RoundingKernels<std::int32_t>, RoundingKernels<float>, RoundingKernels<double>>;

/// The best that this processor runs.
const AllRoundingKernels& rounding_kernels();

}  // namespace qboard::numeric
