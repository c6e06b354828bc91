#pragma once

#include <functional>

#include "sim/graph/plan.h"
#include "sim/quant/settings.h"

namespace qboard::quant {

/// Marks the narrow integers that may be negative. It gives each the zero point that makes sums largest, until
/// calibration chooses one.
void declare_zero_points(graph::Plan& plan, const Settings& settings);

/// Makes unsigned each output that may be and that cannot be negative, and signed each other that may be.
void choose_signs(graph::Plan& plan, const std::function<bool(graph::LayerId)>& input_is_never_negative);

/// Gives a layer that inherits the encoding of what it reads, with the steps of the channels that it picks.
void inherit_encoding(graph::Plan& plan, graph::LayerId id);

/// Copies each encoding to the layers that inherit it.
void pass_on_encodings(graph::Plan& plan);

/// The layer whose encoding this one has.
graph::LayerId encoding_owner(const graph::Plan& plan, graph::LayerId id);

/// The first of the layers that share an encoding with this one, which is its own.
inline graph::LayerId group_of(const graph::Plan& plan, graph::LayerId id) {
    return plan.layers[id].shares_encoding_with.value_or(id);
}

}  // namespace qboard::quant
