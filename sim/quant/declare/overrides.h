#pragma once

#include "sim/graph/graph.h"
#include "sim/quant/settings.h"

namespace qboard::quant {

/// What the entries of `layers` say of one layer, later ones over earlier ones.
struct ResolvedOverride : LayerOverride {
    /// A pattern gave the output's format. A pattern does not break up what the structure joins or keeps exact.
    bool is_from_pattern = false;
};

/// One for each layer. An entry that is some layer's name is not a pattern. Refuses an entry that fits no layer.
std::vector<ResolvedOverride> resolve_overrides(const graph::Graph& graph, const Settings& settings);

}  // namespace qboard::quant
