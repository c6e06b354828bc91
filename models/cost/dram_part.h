#pragma once

#include <cstdint>
#include <string>

namespace qboard::cost {

/// One channel of a double-data-rate memory, with timings in its own clocks. The defaults are LPDDR4-3200.
struct DramPart {
    std::string name = "lpddr4_3200";
    /// Transfers take no time at all.
    bool ideal = false;
    double tck_ps = 625;
    std::int64_t bus_bits = 16;
    std::int64_t burst_length = 16;
    std::int64_t banks = 8;
    std::int64_t row_bytes = 2048;
    std::int64_t cl = 28;
    std::int64_t cwl = 14;
    std::int64_t rcd = 29;
    std::int64_t rp = 29;
    std::int64_t rc = 97;
    std::int64_t ccd = 8;
    std::int64_t rrd = 16;
    std::int64_t faw = 64;
    std::int64_t wr = 29;
    std::int64_t wtr = 16;
    std::int64_t rfc = 448;
    std::int64_t refi = 6246;
    double pj_per_byte = 162.5;
};

}  // namespace qboard::cost
