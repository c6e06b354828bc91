#include "sim/quant/calibrate/weighted_sums.h"

#include <algorithm>
#include <numeric>

#include "sim/quant/calibrate/kernels.h"
#include "sim/reference/indexing.h"
#include "sim/reference/products.h"

namespace qboard::quant {
namespace {

using std::int64_t;

int64_t whole_vectors(int64_t elements) { return (elements + column_multiple - 1) / column_multiple; }

/// The first element that starts a cache line.
float* aligned_start(Floats& storage) {
    void* start = storage.data();
    std::size_t space = storage.size() * sizeof(float);
    return static_cast<float*>(std::align(column_multiple * sizeof(float), 1, start, space));
}

}  // namespace

WeightedSums::Axis::Axis(const graph::WindowAxis& axis, int64_t input_count, int64_t output_count)
    : window(axis), inputs(input_count), outputs(output_count), length(outputs + start_of(axis.kernel - 1)) {
    for (int64_t tap = 0; tap < axis.kernel && phase_of(tap) == tap; ++tap) {
        phases.push_back(tap * axis.dilation % axis.stride);
    }
}

int64_t WeightedSums::Axis::phase_of(int64_t tap) const {
    return tap % (window.stride / std::gcd(window.stride, window.dilation));
}

WeightedSums::WeightedSums(const graph::Graph& graph, const graph::Layer& layer)
    : graph_(graph), layer_(layer), conv_(layer.as<graph::Conv>()) {
    if (conv_ == nullptr) return;
    const graph::Shape& from = graph.input_shape(layer);
    rows_ = {conv_->window[0], from.end()[-2], layer.shape.end()[-2]};
    cols_ = {conv_->window[1], from.back(), layer.shape.back()};
    phase_size_ = rows_.length * cols_.length;
    // Under a wide dilation the padded copy would be mostly padding.
    if (phase_size_ > 4 * (rows_.inputs * cols_.inputs + rows_.outputs * cols_.outputs) + 256) {
        conv_ = nullptr;
        return;
    }
    // An odd count of cache lines spreads the planes over the cache's sets.
    plane_size_ =
        (whole_vectors(std::ssize(rows_.phases) * std::ssize(cols_.phases) * phase_size_) | 1) * column_multiple;
    columns_ = whole_vectors((rows_.outputs - 1) * cols_.length + cols_.outputs) * column_multiple;
    for (int64_t channel = 0; channel < from.end()[-3] / conv_->groups; ++channel) {
        for (int64_t y = 0; y < rows_.window.kernel; ++y) {
            for (int64_t x = 0; x < cols_.window.kernel; ++x) {
                const int64_t phase = rows_.phase_of(y) * std::ssize(cols_.phases) + cols_.phase_of(x);
                offsets_.push_back(channel * plane_size_ + phase * phase_size_ + rows_.start_of(y) * cols_.length +
                                   cols_.start_of(x));
            }
        }
    }
    const int64_t planes = graph::elements_of(from) / (rows_.inputs * cols_.inputs);
    dealt_.resize(planes * plane_size_ + 2 * column_multiple);
    if (columns_ != rows_.outputs * cols_.outputs || cols_.length != cols_.outputs) {
        padded_sums_.resize(conv_->filters / conv_->groups * columns_);
    }
}

void WeightedSums::deal_plane(const float* plane, float* phases) const {
    const graph::WindowAxis& down = rows_.window;
    const graph::WindowAxis& across = cols_.window;
    for (const int64_t row_phase : rows_.phases) {
        const int64_t top = row_phase - down.before;
        const auto rows = reference::positions_inside(top, down.stride, rows_.length, rows_.inputs);
        for (const int64_t col_phase : cols_.phases) {
            const int64_t left = col_phase - across.before;
            const auto cols = reference::positions_inside(left, across.stride, cols_.length, cols_.inputs);
            for (int64_t row = rows.begin; row < rows.end && cols.size() > 0; ++row) {
                const float* from =
                    plane + (top + row * down.stride) * cols_.inputs + left + cols.begin * across.stride;
                float* to = phases + row * cols_.length + cols.begin;
                if (across.stride == 1) {
                    std::copy_n(from, cols.size(), to);
                } else {
                    for (int64_t col = 0; col < cols.size(); ++col) to[col] = from[col * across.stride];
                }
            }
            phases += phase_size_;
        }
    }
}

void WeightedSums::set_input(FloatView input) {
    input_ = input;
    if (conv_ == nullptr) return;
    const int64_t inputs = rows_.inputs * cols_.inputs;
    float* dealt = aligned_start(dealt_);
    for (int64_t plane = 0; plane < std::ssize(input) / inputs; ++plane) {
        deal_plane(&input[plane * inputs], dealt + plane * plane_size_);
    }
}

void WeightedSums::multiply(FloatView weights, Floats& sums) {
    if (conv_ == nullptr) {
        sums = reference::multiply(graph_, layer_, input_, weights);
        return;
    }
    sums.resize(graph::elements_of(layer_.shape));
    const int64_t filters = conv_->filters / conv_->groups;
    const int64_t channels = graph_.input_shape(layer_).end()[-3] / conv_->groups;
    const int64_t group_weights = std::ssize(weights) / conv_->groups;
    const int64_t group_outputs = filters * rows_.outputs * cols_.outputs;
    const float* dealt = aligned_start(dealt_);
    for (int64_t part = 0; part < std::ssize(sums) / group_outputs; ++part) {
        float* to = &sums[part * group_outputs];
        multiply_rows(weights.subspan(part % conv_->groups * group_weights, group_weights), offsets_,
                      dealt + part * channels * plane_size_, columns_, padded_sums_.empty() ? to : padded_sums_.data());
        for (int64_t first = 0; first < std::ssize(padded_sums_); first += columns_) {
            for (int64_t row = 0; row < rows_.outputs; ++row) {
                to = std::copy_n(&padded_sums_[first + row * cols_.length], cols_.outputs, to);
            }
        }
    }
}

}  // namespace qboard::quant
