#pragma once

#include "sim/import/network.h"
#include "sim/import/onnx/model.h"

namespace qboard::import::onnx {

/// The shape of each input. An open size comes from the options, or is the batch and so 1, or comes from the data.
std::vector<Shape> settle_input_shapes(const std::vector<DeclaredInput>& inputs, const NetworkOptions& options);

}  // namespace qboard::import::onnx
