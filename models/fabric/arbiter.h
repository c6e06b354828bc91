#pragma once

#include <array>

#include "models/cost/cost_model.h"
#include "models/fabric/clock.h"
#include "models/fabric/fair_share.h"

namespace qboard::fabric {

/// Shares the bandwidth of the DRAM, the bus and the scratchpad. Speeds change only when a flow starts or ends.
class Arbiter {
public:
    explicit Arbiter(Clock clock) : clock_(clock) {}

    /// Blocks the calling thread for the cost's latency, and then until its share has done the work.
    void hold(isa::Queue queue, const cost::Cost& cost);

private:
    struct Flow {
        Demand demand{};
        /// When its latency is over.
        std::uint64_t joins_at = 0;
        /// At `since` it had `remaining` cycles of work at full speed, and has run at `speed` from then on.
        std::uint64_t since = 0;
        double remaining = 0;
        double speed = 0;
        /// Its end, or its joining while `speed` is 0.
        std::uint64_t due_at = 0;
        sc_core::sc_event due;
    };

    void update(std::uint64_t now);
    void set_speed(Flow& flow, double speed, std::uint64_t now);

    Clock clock_;
    std::array<Flow, isa::queue_count> flows_;
    /// A bit for each queue that has a flow.
    std::uint32_t open_ = 0;
};

}  // namespace qboard::fabric
