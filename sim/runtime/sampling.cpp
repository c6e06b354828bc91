#include "sim/runtime/sampling.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>
#include <vector>

#include "sim/quant/calibrate/kernels.h"

namespace qboard::runtime {
namespace {

/// Multiples of the golden ratio spread evenly, and fall in step with no period of the data.
constexpr double golden_share = std::numbers::phi - 1;

struct Survey {
    std::vector<bool> is_finite;
    /// The samples that hold the lowest and the highest value of each input.
    std::vector<std::int64_t> extreme_samples;
};

Survey survey(const quant::Samples& samples) {
    Survey found;
    std::vector<float> magnitudes;
    for (std::int64_t index = 0; index < samples.count; ++index) {
        std::vector<float> ends;
        bool is_finite = true;
        for (const reference::Floats& tensor : samples.read(index)) {
            const quant::Range range = quant::range_of(tensor);
            ends.insert(ends.end(), {-range.lowest, range.highest});
            is_finite = is_finite && range.is_finite;
        }
        found.is_finite.push_back(is_finite);
        magnitudes.resize(ends.size());
        found.extreme_samples.resize(ends.size(), -1);
        for (std::size_t end = 0; end < ends.size() && is_finite; ++end) {
            if (ends[end] <= magnitudes[end]) continue;
            magnitudes[end] = ends[end];
            found.extreme_samples[end] = index;
        }
    }
    std::erase(found.extreme_samples, -1);
    return found;
}

}  // namespace

quant::Samples spread_samples(const quant::Samples& samples, std::int64_t most) {
    if (samples.count <= most) return samples;
    const Survey found = survey(samples);
    const bool has_finite = std::ranges::count(found.is_finite, true) > 0;
    std::set<std::int64_t> chosen;
    for (const std::int64_t index : found.extreme_samples) {
        if (2 * std::ssize(chosen) < most) chosen.insert(index);
    }
    const std::int64_t stretches = most - std::ssize(chosen);
    for (std::int64_t stretch = 0; stretch < stretches; ++stretch) {
        const double offset = std::fmod(static_cast<double>(stretch) * golden_share, 1.0);
        const auto start =
            static_cast<std::int64_t>((static_cast<double>(stretch) + offset) / stretches * samples.count);
        for (std::int64_t step = 0; step < samples.count; ++step) {
            const std::int64_t index = (start + step) % samples.count;
            if (found.is_finite[index] == has_finite && chosen.insert(index).second) break;
        }
    }
    const auto read = [all = samples.read, indices = std::vector(chosen.begin(), chosen.end())](std::int64_t index) {
        return all(indices[index]);
    };
    return {.count = std::ssize(chosen), .read = read, .place = samples.place};
}

quant::Samples samples_to_measure(const graph::Plan& plan, const quant::Samples& samples) {
    // A stride without a factor in common with the count visits each sample once.
    auto stride = static_cast<std::int64_t>(static_cast<double>(samples.count) * golden_share);
    while (std::gcd(stride, samples.count) != 1) ++stride;

    // Minus infinity means something in an additive mask, which stays in floats.
    std::vector<bool> may_be_mask;
    const auto consumers = plan.graph.consumers();
    const auto converts = [&](graph::LayerId id) { return plan.graph.layers[id].is<graph::Convert>(); };
    for (const graph::LayerId id : plan.graph.inputs())
        may_be_mask.push_back(plan.layers[id].output.format.is_float() &&
                              std::ranges::none_of(consumers[id], converts));

    const auto read = [samples, stride, may_be_mask](std::int64_t index) {
        std::vector<reference::Floats> sample =
            samples.read(static_cast<std::int64_t>(numeric::Int128{index} * stride % samples.count));
        for (std::size_t input = 0; input < sample.size(); ++input) {
            if (quant::range_of(sample[input]).is_finite) continue;
            const auto has_no_error = [&](float value) {
                return !std::isfinite(value) && !(may_be_mask[input] && value < 0);
            };
            std::ranges::replace_if(sample[input], has_no_error, 0.0F);
        }
        return sample;
    };
    return {.count = samples.count, .read = read, .place = samples.place};
}

}  // namespace qboard::runtime
