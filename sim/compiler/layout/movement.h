#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// The parts of a layer that only rearranges its inputs, whose homes are in `layers`: a Reshape, Transpose, Slice,
/// Concat, or a Take that repeats or skips evenly. None for other layers, or if parts cannot say it.
std::optional<Parts> parts_of_movement(const graph::Plan& plan, const std::vector<LayerSchedule>& layers,
                                       graph::LayerId id);

}  // namespace qboard::compiler
