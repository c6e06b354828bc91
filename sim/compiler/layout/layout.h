#pragma once

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// Chooses the order in which each tensor is stored, and the Reshapes that move nothing: `home` and `owner` of each
/// layer, without addresses. Descriptors can read any order, so the choice affects cycles alone.
std::vector<LayerSchedule> lay_out(const graph::Plan& plan, std::int64_t batch);

}  // namespace qboard::compiler
