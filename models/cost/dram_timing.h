#pragma once

#include "models/cost/access_pattern.h"
#include "models/cost/config.h"

namespace qboard::cost {

/// A DRAM's timings in board cycles, and what they make of an access pattern.
class DramTiming {
public:
    struct Service {
        /// For which all channels are busy.
        double cycles = 0;
        /// Burst padding included.
        double bytes = 0;
    };

    explicit DramTiming(const BoardConfig& config);

    Service serve(const AccessPattern& pattern, isa::Direction direction) const;

    /// From a request to its first data, with another row open.
    double latency(isa::Direction direction) const { return of(direction).latency; }

    bool takes_no_time() const { return flat_cycles_per_byte_ == 0.0; }

private:
    struct Times {
        double latency = 0;
        /// Spread over the channels, and stretched by refresh.
        double per_burst = 0;
        double per_activation = 0;
    };

    const Times& of(isa::Direction direction) const { return direction == isa::Direction::load ? read_ : write_; }

    Times read_;
    Times write_;
    double burst_bytes_;
    double row_bytes_;
    double channels_;
    std::optional<double> flat_cycles_per_byte_;
};

}  // namespace qboard::cost
