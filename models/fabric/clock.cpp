#include "models/fabric/clock.h"

#include <algorithm>
#include <limits>

namespace qboard::fabric {
namespace {

constexpr std::uint64_t last_tick = std::numeric_limits<std::uint64_t>::max();

std::uint64_t this_tick() { return sc_core::sc_time_stamp().value(); }

}  // namespace

Clock Clock::at_mhz(double frequency) {
    // A resolution is a power of ten, which its binary64 value is not.
    const long double digits = std::round(-std::log10(sc_core::sc_get_time_resolution().to_seconds()));
    const long double ticks = std::pow(10.0L, digits - 6) / frequency;
    return Clock(std::max(static_cast<Ticks>(std::round(std::ldexp(ticks, fraction_bits))), Ticks{1}));
}

std::uint64_t Clock::edge(std::uint64_t cycle) const {
    return static_cast<std::uint64_t>(std::min<Ticks>((cycle * period_ + one_tick - 1) >> fraction_bits, last_tick));
}

std::uint64_t Clock::ticks_until(std::uint64_t cycle) const { return std::max(edge(cycle), this_tick()) - this_tick(); }

void Clock::wait_for_edge() const {
    if (edge(now()) != this_tick()) sc_core::wait(duration(1));
}

double Clock::cycles_left() const {
    return std::ldexp(static_cast<double>(last_tick - this_tick()), fraction_bits) / static_cast<double>(period_);
}

}  // namespace qboard::fabric
