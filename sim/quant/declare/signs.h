#pragma once

#include <functional>

#include "sim/graph/plan.h"

namespace qboard::quant {

/// Makes unsigned each output that may be and that cannot be negative, and signed each other that may be.
void choose_signs(graph::Plan& plan, const std::function<bool(graph::LayerId)>& input_is_never_negative);

/// Copies each encoding to the layers that inherit it.
void pass_on_encodings(graph::Plan& plan);

/// The layer whose encoding this one has.
graph::LayerId encoding_owner(const graph::Plan& plan, graph::LayerId id);

}  // namespace qboard::quant
