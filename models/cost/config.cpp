#include "models/cost/config.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace qboard::cost {
namespace {

std::int64_t power_of_two_from(double least) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(least))));
}

}  // namespace

std::int64_t BoardConfig::vector_lanes() const { return vector.lanes.value_or(mac_array.cols * mac_array.count); }

std::int64_t BoardConfig::bus_bytes() const {
    if (interconnect.bytes_per_cycle) return *interconnect.bytes_per_cycle;
    const double peak = peak_dram_bytes_per_cycle();
    return power_of_two_from(std::isinf(peak) ? 32 : std::max(peak, 8.0));
}

std::int64_t BoardConfig::scratchpad_banks() const {
    if (scratchpad.banks) return *scratchpad.banks;
    const std::int64_t arrays = (mac_array.rows + mac_array.cols) * mac_array.count;
    const std::int64_t bytes = arrays + quantizer.lanes + 3 * vector_lanes() + bus_bytes();
    return power_of_two_from(static_cast<double>(bytes) / static_cast<double>(scratchpad.bank_bytes));
}

}  // namespace qboard::cost
