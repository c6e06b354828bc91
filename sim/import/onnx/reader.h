#pragma once

#include "sim/import/network.h"

namespace qboard::import {

/// Reads an ONNX model of opset 7 or later. Weights are converted only when their values are first needed.
graph::Graph read_onnx(const std::filesystem::path& path, const NetworkOptions& options = {});

}  // namespace qboard::import
