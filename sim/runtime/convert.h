#pragma once

#include <optional>
#include <string>

#include "models/numeric/selection.h"
#include "sim/io/node.h"
#include "sim/io/output.h"

namespace qboard::runtime {

struct ConvertOptions {
    std::string file;
    std::string format;
    std::optional<double> step;
    /// The step is the smallest power of two that saturates nothing.
    bool power_of_two = false;
    /// A tensor that overflows a step that was given is converted again, at its no-overflow fraction length.
    bool retries = false;
    numeric::SelectionRule selection_rule = numeric::SelectionRule::least_error;
    std::string board = "edge";
    io::Node board_overrides;
};

/// Sends one tensor through the format controller and the quantization unit. Returns the report, and writes the files
/// of `qboard convert` to `folder` without committing.
io::Node convert(const ConvertOptions& options, io::OutputFolder& folder);

}  // namespace qboard::runtime
