#pragma once

#include "sim/quant/calibrate/observations.h"

namespace qboard::quant {

/// An input's rare large values, such as the energy of silence in audio features, rule its own squared error and may
/// yet matter little to the network. So where an input's peak is over 6 times its root mean square, this tries tighter
/// clipping, and keeps the best if that at least halves the squared error of the network's outputs.
void clip_outlying_inputs(graph::Plan& plan, const Observations& observations, const Samples& samples,
                          std::int64_t count);

}  // namespace qboard::quant
