#pragma once

#include <string_view>

#include "sim/graph/graph.h"
#include "sim/quant/settings.h"

namespace qboard::quant {

enum class Precision : std::uint8_t { as_set, wide, floats };

struct Sensitivity {
    Precision precision = Precision::as_set;
    /// A phrase for the report.
    std::string_view reason;
};

/// For each layer, from the graph's structure and constants alone: whether narrow codes would destroy its output.
/// Without `widens_sensitive`, only the indices of an Embedding count, since they must be exact.
std::vector<Sensitivity> find_sensitive_layers(const graph::Graph& graph, const ActivationSettings& settings);

}  // namespace qboard::quant
