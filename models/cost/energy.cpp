#include "models/cost/energy.h"

#include <cmath>

namespace qboard::cost {
namespace {

/// The multiplier's part of an int8 MAC (0.2 of 0.23 pJ at 45 nm); the rest is the adder's.
constexpr double multiplier_share = 0.2 / 0.23;

/// Each bit of shift range costs this many adder bits, which makes FP8 55% (E4M3) to 185% (E5M2) dearer than int8.
constexpr double adder_bits_per_shift = 3;

int significand_bits(const numeric::Format& format) { return format.bits - format.exponent_bits; }

int shift_range(const numeric::Format& format) {
    return format.exponent_bits > 1 ? (1 << format.exponent_bits) - 2 : 0;
}

}  // namespace

double sram_access_pj(const Technology& technology, double size_kib) {
    // A power law through the two nearest sizes.
    const bool is_small = size_kib < 32;
    const double other_pj = is_small ? technology.sram_8kib_pj : technology.sram_1mib_pj;
    const double position = std::log(size_kib / 32) / std::log(is_small ? 8.0 / 32 : 1024.0 / 32);
    return technology.sram_32kib_pj * std::pow(other_pj / technology.sram_32kib_pj, position);
}

double mac_pj(const Technology& technology, const numeric::Format& input, const numeric::Format& weights,
              double accumulator_bits) {
    if (input.is_float() || weights.is_float()) return technology.float32_multiply_pj + technology.float32_add_pj;
    const double product = significand_bits(input) * significand_bits(weights) / 64.0;
    const double sum = accumulator_bits / 32;
    double shifter_bits = adder_bits_per_shift * (shift_range(input) + shift_range(weights));
    if (input.is_block_scaled() || weights.is_block_scaled()) {
        shifter_bits += adder_bits_per_shift * accumulator_bits / numeric::block_size;
    }
    return technology.int8_mac_pj * (sum + multiplier_share * (product - sum)) +
           technology.int32_add_pj * shifter_bits / 32;
}

EventEnergy::EventEnergy(const BoardConfig& config)
    : scratchpad_byte(sram_access_pj(config.technology, config.scratchpad.size_kib) / 8),
      // Each column of an array has its own accumulator bank beside it.
      accumulator_byte(
          sram_access_pj(config.technology, config.accumulator.size_kib /
                                                static_cast<double>(config.mac_array.cols * config.mac_array.count)) /
          8) {}

}  // namespace qboard::cost
