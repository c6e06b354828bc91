#include "sim/reference/movement.h"

#include <fmt/core.h>

#include <cmath>

namespace qboard::reference {

std::int64_t embedding_row(const graph::Layer& layer, float index) {
    const std::int64_t rows = layer.weights.shape()[0];
    if (index >= 0 && index < static_cast<double>(rows) && index == std::floor(index)) {
        return static_cast<std::int64_t>(index);
    }
    graph::refuse(layer, fmt::format("the data holds the index {}; use whole numbers from 0 to {}", index, rows - 1));
}

}  // namespace qboard::reference
