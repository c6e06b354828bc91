#pragma once

#include <string_view>

#include "sim/import/network.h"

namespace qboard::import {

/// Reads the text of a SCALE-Sim topology. Each row is a layer with an input and an output of its own.
graph::Graph read_topology(std::string_view text, const std::filesystem::path& source, const NetworkOptions& options);

}  // namespace qboard::import
