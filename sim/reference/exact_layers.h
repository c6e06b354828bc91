#pragma once

#include "sim/reference/levels.h"

namespace qboard::reference {

using LevelView = std::span<const std::int64_t>;

/// A layer of a calibrated plan that reads and writes codes.
Levels run_exact_layer(const graph::Plan& plan, graph::LayerId id, const std::vector<LevelView>& inputs);

}  // namespace qboard::reference
