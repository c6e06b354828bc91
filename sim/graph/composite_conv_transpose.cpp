// A transposed convolution of stride s is an ordinary one with s filters for each of its own, one for each phase of
// the output, whose results are then interleaved. No product with an inserted zero is needed.
#include <fmt/core.h>

#include <algorithm>

#include "sim/graph/composite.h"

namespace qboard::graph {
namespace {

constexpr std::int64_t largest_window_number = 1 << 16;
constexpr std::int64_t most_phased_filters = 1 << 24;

/// One axis of the transposed convolution, and the ordinary window that stands for it.
struct PhasedAxis {
    WindowAxis given;
    WindowAxis window;
    /// The part of the interleaved result that is kept.
    std::int64_t start = 0;
    std::int64_t size = 0;

    /// Where the given kernel's tap `k` goes.
    std::int64_t phase_of(std::int64_t k) const { return k * given.dilation % given.stride; }
    std::int64_t tap_of(std::int64_t k) const {
        return window.kernel - 1 - k * given.dilation / given.stride / window.dilation;
    }
};

PhasedAxis split_phases(const Layer& layer, const WindowAxis& given, std::int64_t input) {
    const auto [lowest, highest] = std::minmax({given.kernel, given.stride, given.dilation});
    if (lowest < 1 || std::max({highest, given.before, given.after}) > largest_window_number ||
        std::min(given.before, given.after) < -largest_window_number) {
        refuse(layer, fmt::format("its kernel, stride and dilation must be from 1 to {0}, and its padding at most {0}",
                                  largest_window_number));
    }
    const std::int64_t span = (given.kernel - 1) * given.dilation;
    const std::int64_t size = (input - 1) * given.stride + span + 1 - given.before - given.after;
    if (size < 1) refuse(layer, "its padding leaves no output");

    const std::int64_t reach = span / given.stride;
    const std::int64_t dilation = given.stride == 1 ? given.dilation : 1;
    const std::int64_t first =
        std::min(reach, (given.before - (given.before < 0 ? given.stride - 1 : 0)) / given.stride);
    const std::int64_t last = std::max(input - 1, (given.before + size - 1) / given.stride);
    return {.given = given,
            .window = {.kernel = reach / dilation + 1,
                       .dilation = dilation,
                       .before = reach - first,
                       .after = last - (input - 1)},
            .start = given.before - first * given.stride,
            .size = size};
}

std::vector<float> spread_weights(const Tensor& given, const Shape& shape, std::int64_t groups, const PhasedAxis& rows,
                                  const PhasedAxis& cols) {
    std::vector<float> spread(elements_of(shape));
    const std::int64_t group_filters = given.shape()[1];
    const std::int64_t group_channels = given.shape()[0] / groups;
    const float* next = given.values().data();
    for (std::int64_t channel = 0; channel < given.shape()[0]; ++channel) {
        for (std::int64_t f = 0; f < group_filters; ++f) {
            const std::int64_t filter = channel / group_channels * group_filters + f;
            for (std::int64_t y = 0; y < rows.given.kernel; ++y) {
                for (std::int64_t x = 0; x < cols.given.kernel; ++x) {
                    const std::int64_t phased =
                        (filter * rows.given.stride + rows.phase_of(y)) * cols.given.stride + cols.phase_of(x);
                    const std::int64_t plane = phased * group_channels + channel % group_channels;
                    spread[(plane * shape[2] + rows.tap_of(y)) * shape[3] + cols.tap_of(x)] = *next++;
                }
            }
        }
    }
    return spread;
}

template <class Number>
std::vector<Number> repeat_each(std::span<const Number> given, std::int64_t times) {
    std::vector<Number> repeated;
    for (const Number number : given) repeated.insert(repeated.end(), times, number);
    return repeated;
}

}  // namespace

LayerId add_conv_transpose(Builder& builder, Layer layer, const Conv& conv) {
    if (layer.inputs.size() != 1 || builder[layer.inputs[0]].shape.size() < 3) {
        refuse(layer, "takes one input of [channels, rows, columns]");
    }
    Shape shape = builder[layer.inputs[0]].shape;
    const std::size_t first = shape.size() - 3;
    const PhasedAxis rows = split_phases(layer, conv.window[0], shape[first + 1]);
    const PhasedAxis cols = split_phases(layer, conv.window[1], shape[first + 2]);
    if (conv.groups < 1 || shape[first] % conv.groups != 0 || conv.filters % conv.groups != 0) {
        refuse(layer, "its groups must divide both its input channels and its filters");
    }
    const Shape expected{shape[first], conv.filters / conv.groups, rows.given.kernel, cols.given.kernel};
    if (!layer.weights || layer.weights.shape() != expected) {
        refuse(layer, fmt::format("needs weights of shape {}", to_string(expected)));
    }

    const std::int64_t phases = rows.given.stride * cols.given.stride;
    if (elements_of({conv.filters, phases}) > most_phased_filters) {
        refuse(layer, "its filters times its strides are over the limit of 2^24; use fewer");
    }
    const Shape spread{elements_of({conv.filters, phases}), shape[first] / conv.groups, rows.window.kernel,
                       cols.window.kernel};
    layer.weights = Tensor::derived(spread, {layer.weights}, [given = layer.weights, spread, conv, rows, cols] {
        return spread_weights(given, spread, conv.groups, rows, cols);
    });
    if (const Tensor bias = layer.bias) {
        layer.bias = Tensor::derived({elements_of(bias.shape()) * phases}, {bias},
                                     [=] { return repeat_each(bias.values(), phases); });
    }
    if (layer.fixed_weights && layer.fixed_weights->steps.size() > 1) {
        layer.fixed_weights->steps = repeat_each<double>(layer.fixed_weights->steps, phases);
    }
    layer.op = Conv{.filters = spread[0], .groups = conv.groups, .window = {rows.window, cols.window}};
    LayerId id = builder.add(layer);

    const std::int64_t height = builder[id].shape[first + 1];
    const std::int64_t width = builder[id].shape[first + 2];
    shape[first] = conv.filters;
    shape[first + 1] = height * rows.given.stride;
    shape[first + 2] = width * cols.given.stride;
    if (phases > 1) {
        const std::int64_t planes = elements_of(builder[id].shape) / (phases * height * width);
        id = add_reshape(builder, layer, id, {planes, rows.given.stride, cols.given.stride, height, width});
        id = builder.add(part_of(layer, "interleave", Transpose{{0, 3, 1, 4, 2}}, {id}));
        id = add_reshape(builder, layer, id, shape);
    }
    if (shape[first + 1] == rows.size && shape[first + 2] == cols.size) return id;

    Slice kept{.starts = Shape(shape.size(), 0), .steps = Shape(shape.size(), 1)};
    kept.starts[first + 1] = rows.start;
    kept.starts[first + 2] = cols.start;
    Layer crop = part_of(layer, "crop", kept, {id});
    shape[first + 1] = rows.size;
    shape[first + 2] = cols.size;
    crop.shape = shape;
    return builder.add(std::move(crop));
}

}  // namespace qboard::graph
