#pragma once

#include "sim/quant/calibrate/observations.h"

namespace qboard::quant {

/// For each layer, the values of its biases.
using Biases = std::vector<std::vector<double>>;

/// The settings ask for something that must see the outputs of layers that are already quantized.
bool needs_refinement(const graph::Plan& plan, const Settings& settings);

/// Takes all samples through the plan together, layer by layer, for power-of-two calibration, cosine search, error
/// feedback and the correction of outputs' means. It uses as many of the first `count` samples as fit in 512 MiB, and
/// at least one.
void refine(graph::Plan& plan, Biases& biases, const Settings& settings, const Observations& observations,
            const Samples& samples, std::int64_t count, const Progress& progress);

}  // namespace qboard::quant
