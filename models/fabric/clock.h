#pragma once

#include <cmath>
#include <cstdint>
#include <systemc>

namespace qboard::fabric {

/// Turns SystemC time into whole cycles and back.
class Clock {
public:
    explicit Clock(const sc_core::sc_time& period) : period_(period.value()) {}

    std::uint64_t now() const {
        const std::uint64_t time = sc_core::sc_time_stamp().value();
        return period_ == 1 ? time : time / period_;
    }

    sc_core::sc_time duration(std::uint64_t cycles) const { return sc_core::sc_time::from_value(cycles * period_); }

private:
    std::uint64_t period_;
};

/// Rounds up, but not for the last bits of a floating-point quotient.
inline std::uint64_t whole_cycles(double cycles) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::ceil(cycles - 1e-6)));
}

}  // namespace qboard::fabric
