#include "models/fabric/arbiter.h"

#include <algorithm>

namespace qboard::fabric {
namespace {

/// The speed of a flow that has none yet.
constexpr double unscheduled = -1;

}  // namespace

Resource Arbiter::add_resource() {
    loads_.push_back(0);
    return static_cast<Resource>(loads_.size() - 1);
}

Flow& Arbiter::add_flow() {
    Flow& flow = flows_.emplace_back();
    flow.number_ = flows_.size();
    return flow;
}

void Arbiter::hold(Flow& flow, double latency, double cycles) {
    const std::uint64_t delay = whole_cycles(latency);
    if (cycles == 0) {
        if (delay > 0) sc_core::wait(clock_.duration(delay));
        return;
    }
    const std::uint64_t now = clock_.now();
    const double per_cycle = 1 / cycles;
    for (Claim& claim : flow.claims_) claim.share *= per_cycle;
    flow.joins_at_ = flow.since_ = now + delay;
    flow.remaining_ = cycles;
    flow.speed_ = unscheduled;
    flow.is_open_ = true;
    open_.insert(std::ranges::upper_bound(open_, flow.number_, {}, &Flow::number_), &flow);
    update(now);
    do {
        sc_core::wait(flow.due_);
        update(clock_.now());
    } while (flow.is_open_);
}

void Arbiter::update(std::uint64_t now) {
    std::ranges::fill(loads_, 0);
    bool has_room = true;
    std::size_t count = 0;
    for (Flow* flow : open_) {
        flow->is_open_ = flow->speed_ <= 0 || flow->due_at_ > now;
        if (!flow->is_open_) continue;
        open_[count++] = flow;
        for (const Claim& claim : flow->claims_) has_room &= (loads_[claim.resource] += claim.share) <= 1 + 1e-9;
    }
    open_.resize(count);

    // If there is room for all, even those yet to join, none needs to wake before its end.
    if (has_room) {
        for (Flow* flow : open_) set_speed(*flow, 1, now);
        return;
    }
    demands_.clear();
    for (const Flow* flow : open_) demands_.push_back(flow->joins_at_ <= now ? Demand(flow->claims_) : Demand());
    const std::span<const double> speeds = fair_share_.speeds(demands_, loads_.size());
    for (std::size_t i = 0; i < count; ++i) set_speed(*open_[i], open_[i]->joins_at_ <= now ? speeds[i] : 0, now);
}

void Arbiter::set_speed(Flow& flow, double speed, std::uint64_t now) {
    if (speed == flow.speed_) return;
    if (now > flow.since_) {
        flow.remaining_ -= flow.speed_ * static_cast<double>(now - flow.since_);
        flow.since_ = now;
    }
    flow.speed_ = speed;
    flow.due_at_ =
        speed > 0 ? flow.since_ + std::max<std::uint64_t>(whole_cycles(flow.remaining_ / speed), 1) : flow.joins_at_;
    flow.due_.cancel();
    flow.due_.notify(clock_.duration(flow.due_at_ - now));
}

}  // namespace qboard::fabric
