#pragma once

#include <string>

#include "models/cost/config.h"
#include "sim/io/node.h"

namespace qboard::import {

/// Reads a `.yaml` or SCALE-Sim `.cfg` file, or a preset, with `overrides` laid on top.
cost::BoardConfig load_board(const std::string& file_or_preset, const io::Node& overrides = {});

/// Whether this is a SCALE-Sim file under which a topology's sparsity ratios count. No board models them.
bool enables_sparsity(const std::string& file_or_preset);

/// Every setting. Read as a board file, it gives the same board.
io::Node board_settings(const cost::BoardConfig& config);

io::Node board_schema();

}  // namespace qboard::import
