#pragma once

#include "sim/runtime/options.h"

namespace qboard::cli {

struct QuantizeOptions {
    /// The plan to write.
    std::string path;
    /// Points of accuracy that a search for narrower formats may lose. Without it there is no search.
    std::optional<double> max_drop;
    /// The only widths that the search may use. They ask for a search, within one point unless `max_drop` says.
    std::vector<int> widths;
    /// The total of the report that the search makes least.
    std::string objective = "weight_bytes";
};

int quantize_command(const runtime::RunOptions& run, const QuantizeOptions& options);

}  // namespace qboard::cli
