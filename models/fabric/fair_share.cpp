#include "models/fabric/fair_share.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace qboard::fabric {

void share_fairly(std::span<const Demand> demands, std::span<double> speeds) {
    constexpr std::size_t resources = std::tuple_size_v<Demand>;
    std::array<double, 32> largest;
    std::uint32_t growing = 0;
    for (std::size_t flow = 0; flow < demands.size(); ++flow) {
        largest[flow] = std::ranges::max(demands[flow]);
        speeds[flow] = 1;
        if (largest[flow] > 0) growing |= 1U << flow;
    }
    const auto each_growing = [&](auto&& visit) {
        for (std::uint32_t rest = growing; rest != 0; rest &= rest - 1) visit(std::countr_zero(rest));
    };

    // Raise every flow's share together. A flow stops at full speed, or when a resource that it uses runs out.
    Demand left{1, 1, 1};
    while (growing != 0) {
        Demand slope{};
        double share = 1;
        each_growing([&](int flow) {
            share = std::min(share, largest[flow]);
            for (std::size_t r = 0; r < resources; ++r) slope[r] += demands[flow][r] / largest[flow];
        });
        std::size_t exhausted = resources;
        for (std::size_t r = 0; r < resources; ++r) {
            if (slope[r] > 0 && left[r] < share * slope[r]) {
                share = left[r] / slope[r];
                exhausted = r;
            }
        }
        each_growing([&](int flow) {
            if (largest[flow] > share && (exhausted == resources || demands[flow][exhausted] == 0)) return;
            speeds[flow] = share / largest[flow];
            for (std::size_t r = 0; r < resources; ++r) left[r] -= speeds[flow] * demands[flow][r];
            growing &= ~(1U << flow);
        });
    }
}

}  // namespace qboard::fabric
