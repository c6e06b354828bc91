#pragma once

#include <string>

#include "sim/graph/graph.h"

// Hashes that are the same on every machine. They catch mistakes, not forgery.
namespace qboard::quant {

std::string fingerprint_of_text(std::string_view text);

/// Of the layers' names, kinds, connections and shapes. It reads no values.
std::string fingerprint_of_structure(const graph::Graph& graph);

/// Of every weight and bias.
std::string fingerprint_of_weights(const graph::Graph& graph);

}  // namespace qboard::quant
