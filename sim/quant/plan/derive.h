#pragma once

#include <span>

#include "sim/graph/plan.h"

namespace qboard::quant {

double widest_step(const graph::Encoding& encoding);

/// The biases of a Conv or Dense as the model has them, one for each channel. Other layers have none.
std::vector<double> model_biases(const graph::Layer& layer);

/// The values of the biases that a calibrated Conv or Dense runs with.
std::vector<double> planned_biases(const graph::Plan& plan, graph::LayerId id);

/// Fills in what follows from a layer's steps and `biases`: its clamp, multipliers, integer biases and tables.
/// A weight step that calibration chose grows until its channel's bias fits.
void derive_numbers(graph::Plan& plan, graph::LayerId id, std::span<const double> biases);

/// The parts of `derive_numbers` that a saved plan does not hold.
void derive_limits(graph::Plan& plan, graph::LayerId id);

}  // namespace qboard::quant
