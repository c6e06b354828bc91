#include "models/fabric/fair_share.h"

#include <algorithm>

namespace qboard::fabric {

std::span<const double> FairShare::speeds(std::span<const Demand> demands, std::size_t resources) {
    speeds_.assign(demands.size(), 1);
    largest_.resize(demands.size());
    growing_.clear();
    for (std::size_t flow = 0; flow < demands.size(); ++flow) {
        if (demands[flow].empty()) continue;
        largest_[flow] = std::ranges::max(demands[flow], {}, &Claim::share).share;
        growing_.push_back(flow);
    }

    // Raise every flow's share together. A flow stops at full speed, or when a resource that it uses runs out.
    left_.assign(resources, 1);
    while (!growing_.empty()) {
        slope_.assign(resources, 0);
        double share = 1;
        for (const std::size_t flow : growing_) {
            share = std::min(share, largest_[flow]);
            for (const Claim& claim : demands[flow]) slope_[claim.resource] += claim.share / largest_[flow];
        }
        std::size_t exhausted = resources;
        for (std::size_t resource = 0; resource < resources; ++resource) {
            if (slope_[resource] > 0 && left_[resource] < share * slope_[resource]) {
                share = left_[resource] / slope_[resource];
                exhausted = resource;
            }
        }
        std::erase_if(growing_, [&](std::size_t flow) {
            const Demand demand = demands[flow];
            if (largest_[flow] > share && std::ranges::count(demand, exhausted, &Claim::resource) == 0) return false;
            speeds_[flow] = share / largest_[flow];
            for (const Claim& claim : demand) left_[claim.resource] -= speeds_[flow] * claim.share;
            return true;
        });
    }
    return speeds_;
}

}  // namespace qboard::fabric
