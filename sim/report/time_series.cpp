#include "sim/report/time_series.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace qboard::report {

void TimeSeries::add(std::uint64_t begin, std::uint64_t end, double amount) {
    constexpr std::size_t most_bins = 2048;
    if (amount == 0) return;
    end = std::max(end, begin + 1);
    for (; (end - 1) / most_bins >= width_; width_ *= 2) {
        std::vector<double> merged((bins_.size() + 1) / 2);
        for (std::size_t bin = 0; bin < bins_.size(); ++bin) merged[bin / 2] += bins_[bin];
        bins_ = std::move(merged);
    }
    const int width_bits = std::countr_zero(width_);
    bins_.resize(std::max<std::size_t>(bins_.size(), ((end - 1) >> width_bits) + 1));
    for (std::uint64_t bin = begin >> width_bits; bin * width_ < end; ++bin) {
        const std::uint64_t overlap = std::min(end, (bin + 1) * width_) - std::max(begin, bin * width_);
        bins_[bin] += amount * static_cast<double>(overlap) / static_cast<double>(end - begin);
    }
}

std::vector<TimeSeries::Step> TimeSeries::steps(std::uint64_t end) const {
    std::vector<Step> steps;
    for (std::size_t bin = 0; bin <= bins_.size() && bin * width_ < end; ++bin) {
        const std::uint64_t cycles = std::min(width_, end - bin * width_);
        // The last bin also takes what happened in no time at `end`.
        const std::size_t next = bin * width_ + cycles == end ? bins_.size() : std::min(bin + 1, bins_.size());
        const double rate = std::reduce(bins_.begin() + bin, bins_.begin() + next) / static_cast<double>(cycles);
        if (steps.empty() || steps.back().per_cycle != rate) steps.push_back({bin * width_, rate});
    }
    if (!steps.empty() && steps.back().per_cycle != 0) steps.push_back({end, 0});
    return steps;
}

}  // namespace qboard::report
