#pragma once

#include "sim/graph/plan.h"
#include "sim/quant/settings.h"

namespace qboard::quant {

/// Finds where a tensor can have a step for each channel at no cost: its writer has a multiplier for each channel, its
/// readers' weights absorb the steps, and every layer between treats each channel by itself and in proportion. It sets
/// `channel_classes` and `step_axis`, and has the parts of a Concat share its encoding instead of being rescaled.
void declare_channel_steps(graph::Plan& plan, const Settings& settings);

}  // namespace qboard::quant
