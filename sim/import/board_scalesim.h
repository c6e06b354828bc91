#pragma once

#include <filesystem>

#include "models/cost/config.h"

namespace qboard::import {

struct ScaleSimBoard {
    cost::BoardConfig config;
    bool supports_sparsity = false;
};

/// Reads a SCALE-Sim configuration as the board that counts compute cycles as SCALE-Sim does.
ScaleSimBoard read_scalesim_board(const std::filesystem::path& path);

}  // namespace qboard::import
