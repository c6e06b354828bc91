#pragma once

#include "sim/graph/plan.h"

namespace qboard::quant {

/// The products that each output of a Conv, Dense or MatMul of codes adds up.
struct Products {
    std::uint64_t terms = 1;
    numeric::Format left;
    numeric::Format right;

    int accumulator_bits(numeric::UInt128 largest_bias) const {
        return numeric::accumulator_bits(terms, left, right, largest_bias);
    }
    numeric::UInt128 bias_limit() const { return numeric::bias_limit(terms, left, right); }
    /// The largest bias that leaves every sum within `bits`.
    numeric::UInt128 room_for_bias(int bits) const;
};

Products products_of(const graph::Plan& plan, graph::LayerId id);

/// Sets the signs that structure alone gives, and widths that hold whichever way calibration turns out.
/// Refuses a layer whose sums no board can hold.
void declare_accumulators(graph::Plan& plan);

}  // namespace qboard::quant
