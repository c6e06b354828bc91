#pragma once

#include <functional>

#include "sim/reference/interpreter.h"

namespace qboard::quant {

/// Samples that are read when needed, so that memory does not grow with their number.
struct Samples {
    std::int64_t count = 0;
    /// One sample: a tensor for each of the graph's Inputs.
    std::function<std::vector<reference::Floats>(std::int64_t index)> read;
    /// The file, for messages.
    io::Place place;
};

}  // namespace qboard::quant
