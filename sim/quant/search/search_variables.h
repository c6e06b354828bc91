#pragma once

#include "sim/quant/planner.h"

namespace qboard::quant {

/// Tensors whose width the search changes together: one layer's, or in a deep network those of a few neighbours.
struct SearchVariable {
    bool sets_weights = true;
    std::vector<std::string> layers;
    /// The formats that it can take, from the one in the settings to the narrowest.
    std::vector<numeric::FormatSpec> formats;
};

/// For each variable, a position among its formats.
using Positions = std::vector<std::size_t>;

/// Leaves out what has an override, a fixed step, or a width that a rule of structure chose. With `widths`, only
/// formats of those widths count.
std::vector<SearchVariable> find_search_variables(const graph::Graph& network, const graph::Plan& declared,
                                                  const Settings& settings, bool includes_activations,
                                                  std::span<const int> widths);

/// Each variable at the widest of its formats that has no more than `bits`, or else at its narrowest.
Positions positions_at(const std::vector<SearchVariable>& variables, int bits);

Settings with_positions(Settings settings, const std::vector<SearchVariable>& variables, const Positions& positions);

}  // namespace qboard::quant
