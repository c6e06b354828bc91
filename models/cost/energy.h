#pragma once

#include "models/cost/config.h"

namespace qboard::cost {

/// Picojoules of a 64-bit access to a memory of this size, from the table's three sizes.
double sram_access_pj(const Technology& technology, double size_kib);

/// Picojoules of one MAC on these formats, into a sum of `accumulator_bits`.
double mac_pj(const Technology& technology, const numeric::Format& input, const numeric::Format& weights,
              double accumulator_bits);

/// Picojoules of the events whose price depends on the board's sizes.
struct EventEnergy {
    explicit EventEnergy(const BoardConfig& config);

    double scratchpad_byte;
    double accumulator_byte;
};

}  // namespace qboard::cost
