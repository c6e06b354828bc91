#pragma once

#include "sim/quant/calibrate/observations.h"

namespace qboard::quant {

/// Refuses a layer whose weights or biases are missing or not finite.
void require_usable_weights(const graph::Plan& plan, graph::LayerId id);

/// The controller's choice for the weights of a Conv or Dense, worked out on the host unless it is among `known`.
numeric::Selection select_weight_format(const graph::Plan& plan, graph::LayerId id, const WeightSelections& known);

/// Chooses the format, if it is automatic, and the steps of the weights of a Conv or Dense.
void choose_weight_encoding(graph::Plan& plan, graph::LayerId id, const Settings& settings,
                            const WeightSelections& known);

/// For each layer, whether it is a softmax that the network's outputs show.
std::vector<bool> find_final_softmaxes(const graph::Graph& graph);

/// Chooses the signs, automatic formats and steps of all outputs.
void choose_output_encodings(graph::Plan& plan, const Settings& settings, const Observations& observations);

}  // namespace qboard::quant
