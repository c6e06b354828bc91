#include "sim/explore/pareto.h"

#include <algorithm>
#include <numeric>

namespace qboard::explore {

std::vector<std::size_t> pareto_front(std::span<const double> scores, std::size_t width) {
    const auto row = [&](std::size_t index) { return scores.subspan(index * width, width); };
    std::vector<std::size_t> order(scores.size() / width);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::ranges::lexicographical_compare, row);

    // In this order, only an earlier row can beat a later one.
    std::vector<std::size_t> front;
    for (const std::size_t index : order) {
        const auto beats = [&](std::size_t other) {
            return std::ranges::equal(row(other), row(index), std::less_equal());
        };
        const bool ties = !front.empty() && std::ranges::equal(row(front.back()), row(index));
        if (ties || std::none_of(front.rbegin(), front.rend(), beats)) front.push_back(index);
    }
    return front;
}

}  // namespace qboard::explore
