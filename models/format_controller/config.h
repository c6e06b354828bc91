#pragma once

#include <cstdint>

namespace qboard::cost {

/// The format controller's four stages: gather, fit, search and choose.
struct ControllerConfig {
    std::int64_t lanes = 8;
    std::int64_t fit_cycles = 400;
    /// For each candidate format.
    std::int64_t search_cycles = 120;
    std::int64_t choose_cycles = 16;
};

}  // namespace qboard::cost
