#pragma once

#include <array>

#include "sim/explore/suite_file.h"

// What a regression case pins: `totals`, and a list of `layers`, each a map of figures and hashes.
namespace qboard::explore {

inline constexpr std::array<std::string_view, 7> pinned_totals{
    "cycles", "dram_read_bytes", "dram_write_bytes", "energy_uj", "load_cycles", "weight_bytes", "area_mm2"};

/// Runs a case. With values, a board whose outputs are not the reference interpreter's is a fault.
io::Node measure_baseline(const runtime::RunOptions& options);

/// YAML with a line for each layer.
std::string baseline_text(const io::Node& baseline);

/// Refuses a baseline of a newer version.
void check_baseline_version(const io::Node& baseline);

/// Lines that name the first layer that differs and the totals that do, with old and new. Empty if all agree.
std::string compare_baselines(const io::Node& old, const io::Node& now, const Tolerances& tolerances);

}  // namespace qboard::explore
