#include "models/fabric/arbiter.h"

#include <algorithm>
#include <bit>

namespace qboard::fabric {
namespace {

/// The speed of a flow that has none yet.
constexpr double unscheduled = -1;

}  // namespace

void Arbiter::hold(isa::Queue queue, const cost::Cost& cost) {
    const std::uint64_t latency = whole_cycles(cost.latency);
    if (cost.cycles == 0) {
        if (latency > 0) sc_core::wait(clock_.duration(latency));
        return;
    }
    const std::uint64_t now = clock_.now();
    const double per_cycle = 1 / cost.cycles;
    Flow& flow = flows_[queue];
    flow.demand = {cost.dram_cycles * per_cycle, cost.bus_cycles * per_cycle, cost.scratchpad_cycles * per_cycle};
    flow.joins_at = flow.since = now + latency;
    flow.remaining = cost.cycles;
    flow.speed = unscheduled;
    open_ |= 1U << queue;
    update(now);
    do {
        sc_core::wait(flow.due);
        update(clock_.now());
    } while ((open_ >> queue & 1) != 0);
}

void Arbiter::update(std::uint64_t now) {
    std::array<Flow*, isa::queue_count> open;
    std::size_t count = 0;
    Demand total{};
    for (std::uint32_t rest = open_; rest != 0; rest &= rest - 1) {
        const int queue = std::countr_zero(rest);
        Flow& flow = flows_[queue];
        if (flow.speed > 0 && flow.due_at <= now) {
            open_ &= ~(1U << queue);
            continue;
        }
        open[count++] = &flow;
        for (std::size_t r = 0; r < total.size(); ++r) total[r] += flow.demand[r];
    }

    // If there is room for all, even those yet to join, none needs to wake before its end.
    if (std::ranges::max(total) <= 1 + 1e-9) {
        for (std::size_t i = 0; i < count; ++i) set_speed(*open[i], 1, now);
        return;
    }
    std::array<Demand, isa::queue_count> demands;
    std::array<double, isa::queue_count> speeds;
    for (std::size_t i = 0; i < count; ++i) demands[i] = open[i]->joins_at <= now ? open[i]->demand : Demand{};
    share_fairly({demands.data(), count}, speeds);
    for (std::size_t i = 0; i < count; ++i) set_speed(*open[i], open[i]->joins_at <= now ? speeds[i] : 0, now);
}

void Arbiter::set_speed(Flow& flow, double speed, std::uint64_t now) {
    if (speed == flow.speed) return;
    if (now > flow.since) {
        flow.remaining -= flow.speed * static_cast<double>(now - flow.since);
        flow.since = now;
    }
    flow.speed = speed;
    flow.due_at =
        speed > 0 ? flow.since + std::max<std::uint64_t>(whole_cycles(flow.remaining / speed), 1) : flow.joins_at;
    flow.due.cancel();
    flow.due.notify(clock_.duration(flow.due_at - now));
}

}  // namespace qboard::fabric
