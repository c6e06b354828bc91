#pragma once

#include <array>
#include <span>

namespace qboard::fabric {

/// The part of the DRAM, the bus and the scratchpad that a flow uses when it runs at full speed.
using Demand = std::array<double, 3>;

/// Gives each of up to 32 flows a speed from 0 to 1. All get equal time on the resource that each needs most, and what
/// one cannot use goes to the others (max-min fairness), so their order does not matter.
void share_fairly(std::span<const Demand> demands, std::span<double> speeds);

}  // namespace qboard::fabric
