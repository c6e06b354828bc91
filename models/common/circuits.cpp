#include "models/common/circuits.h"

#include <cmath>

namespace qboard::cost {

double Circuits::lane_um2(double adders, double stages, double bits) const {
    return (technology.int32_multiply_um2 + adders * technology.int32_add_um2) * bits / 32 +
           stages * bits * technology.register_bit_um2;
}

double Circuits::memory_um2(double size_kib, double banks) const {
    // Decoders and sense amplifiers of one bank, as KiB of cells.
    constexpr double bank_overhead_kib = 0.25;
    return (size_kib + banks * bank_overhead_kib) * technology.sram_kib_um2;
}

double sram_access_pj(const Technology& technology, double size_kib) {
    // A power law through the two nearest sizes.
    const bool is_small = size_kib < 32;
    const double other_pj = is_small ? technology.sram_8kib_pj : technology.sram_1mib_pj;
    const double position = std::log(size_kib / 32) / std::log(is_small ? 8.0 / 32 : 1024.0 / 32);
    return technology.sram_32kib_pj * std::pow(other_pj / technology.sram_32kib_pj, position);
}

}  // namespace qboard::cost
