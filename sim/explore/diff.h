#pragma once

#include <filesystem>
#include <string>

namespace qboard::explore {

struct Comparison {
    std::string text;
    bool differs = false;
};

/// Sets two runs side by side: settings, totals, layers with the causes of their changes, and outputs. Each run is a
/// folder or its `report.json`.
Comparison compare_runs(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace qboard::explore
