#pragma once

#include <cstdint>
#include <vector>

namespace qboard::report {

/// An amount over time, in a bounded number of equal bins whose width doubles as the run grows.
class TimeSeries {
public:
    /// Spreads `amount` evenly over the cycles from `begin` to `end`, or puts it at `begin` if there are none.
    void add(std::uint64_t begin, std::uint64_t end, double amount);

    struct Step {
        std::uint64_t cycle;
        double per_cycle;
    };

    /// The rate wherever it changes, down to 0 at `end`. Its integral is the sum of all amounts.
    std::vector<Step> steps(std::uint64_t end) const;

private:
    std::vector<double> bins_;
    std::uint64_t width_ = 16;
};

}  // namespace qboard::report
