#pragma once

#include <filesystem>

#include "sim/quant/planner.h"

namespace qboard::quant {

/// Writes a calibrated plan of `network` as YAML, with the settings that made it. `load_settings` reads it, and
/// `declare` and `calibrate` then give the same plan again without any samples.
void save_plan(const std::filesystem::path& path, const graph::Graph& network, const graph::Plan& plan,
               const Settings& settings);

/// Whether a quantization file is a plan. Refuses a plan of a newer version.
bool is_saved_plan(const io::Node& file);

void require_same_network(const io::Node& file, const graph::Graph& network);

/// Fills in a declared plan from its file. Refuses other weights, and a file that was edited.
graph::Plan restore_plan(const io::Node& file, graph::Plan plan, const WeightSelections& selections);

}  // namespace qboard::quant
