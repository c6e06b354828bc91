#pragma once

#include <map>

#include "sim/runtime/options.h"

namespace qboard::explore {

/// How far a figure may move from its baseline, as a share of it, by the figure's name. Others may not move.
using Tolerances = std::map<std::string, double, std::less<>>;

struct Case {
    std::string name;
    runtime::RunOptions options;
    Tolerances tolerances;
    std::filesystem::path baseline;
};

struct Suite {
    std::string name;
    std::vector<Case> cases;
};

Suite read_suite(const std::string& file_or_preset);

}  // namespace qboard::explore
