#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "sim/graph/graph.h"

namespace qboard::import {

struct NetworkOptions {
    /// Values for an ONNX file's symbolic sizes, from `--dim NAME=SIZE`.
    std::map<std::string, std::int64_t> sizes;
    /// Shapes of the `--input` files, samples first, which settle sizes that are still open. A lone file's name is "".
    std::map<std::string, graph::Shape> data_shapes;
};

/// Reads a `.yaml`, `.onnx` or SCALE-Sim `.csv` file, or a preset.
graph::Graph load_network(const std::string& file_or_preset, const NetworkOptions& options = {});

/// Writes YAML, and the weights beside it as safetensors. Reading them back gives the same graph.
void save_network(const graph::Graph& graph, const std::filesystem::path& path);

}  // namespace qboard::import
