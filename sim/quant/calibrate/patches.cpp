#include "sim/quant/calibrate/patches.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/quant/calibrate/kernels.h"

namespace qboard::quant {
namespace {

using std::int64_t;

/// Brings each sample whose length is above the median down to it.
Floats scales_of(const Batch& input) {
    std::vector<double> energies;
    for (const Floats& values : input) {
        Comparison sums;
        sums.add(values, values);
        energies.push_back(sums.signal);
    }
    std::vector<double> sorted = energies;
    std::ranges::sort(sorted);
    const double median = sorted[sorted.size() / 2];
    Floats scales;
    for (const double energy : energies)
        scales.push_back(median > 0 && energy > median ? static_cast<float>(std::sqrt(median / energy)) : 1);
    return scales;
}

}  // namespace

Patches::Patches(const graph::Plan& plan, graph::LayerId id, const Batch& input)
    : input_(input),
      ratios_(graph::step_ratios(plan.input_encoding(id))),
      scales_(scales_of(input)),
      to_(reference::split_at_channels(plan.graph.layers[id])),
      per_sample_(to_.outer * to_.inner) {
    const graph::Layer& layer = plan.graph.layers[id];
    const graph::Shape& shape = plan.graph.input_shape(layer);
    from_ = reference::split_at(shape, reference::channel_axis(layer));
    if (const auto* conv = layer.as<graph::Conv>()) {
        window_ = conv->window;
        inputs_ = {shape.end()[-2], shape.back()};
        output_columns_ = layer.shape.back();
    }
}

int64_t Patches::spread_position(int64_t index, int64_t count) const {
    const double place = std::fmod(static_cast<double>(index) * std::numbers::phi, 1.0);
    const double run = static_cast<double>(positions()) / static_cast<double>(count);
    return std::min(static_cast<int64_t>((static_cast<double>(index) + place) * run), positions() - 1);
}

void Patches::read_input(int64_t position, int64_t first, std::span<float> terms) const {
    const auto& [down, across] = window_;
    const int64_t left = position % output_columns_ * across.stride - across.before;
    const int64_t top = position % to_.inner / output_columns_ * down.stride - down.before;
    const float* planes = &input_[position / per_sample_][from_.index(position % per_sample_ / to_.inner, 0)];
    int64_t channel = first / across.kernel / down.kernel;
    int64_t tap_row = first / across.kernel % down.kernel;
    int64_t tap_column = first % across.kernel;
    for (float& term : terms) {
        const int64_t row = top + tap_row * down.dilation;
        const int64_t column = left + tap_column * across.dilation;
        const bool is_inside = row >= 0 && row < inputs_[0] && column >= 0 && column < inputs_[1];
        term = is_inside ? planes[channel * from_.inner + row * inputs_[1] + column] : 0;
        if (!ratios_.empty()) term /= ratios_[channel];
        if (++tap_column < across.kernel) continue;
        tap_column = 0;
        if (++tap_row < down.kernel) continue;
        tap_row = 0;
        ++channel;
    }
}

void Patches::read_output(const Batch& outputs, int64_t position, int64_t first, std::span<float> channels) const {
    const Floats& values = outputs[position / per_sample_];
    for (int64_t i = 0; i < std::ssize(channels); ++i)
        channels[i] = values[to_.index(position % per_sample_ / to_.inner, first + i, position % to_.inner)];
}

}  // namespace qboard::quant
