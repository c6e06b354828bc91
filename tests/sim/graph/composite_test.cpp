#include "sim/graph/composite.h"

#include <cmath>
#include <random>

#include "sim/reference/interpreter.h"
#include "tests/support/catch.h"

namespace qboard::graph {
namespace {

using reference::Floats;

/// A graph of one input and one composite operator.
struct Network {
    explicit Network(Shape shape) { builder.add({.name = "x", .op = Input{}, .shape = std::move(shape)}); }

    Floats run(LayerId result, const Floats& input) {
        graph = std::move(builder).finish({{"y", result}});
        return reference::run_float(graph, {input})[0];
    }
    const Shape& output_shape() const { return graph.layers[graph.outputs[0].layer].shape; }

    Builder builder{"test"};
    Layer layer{.name = "op", .inputs = {0}};
    Graph graph;
};

Floats whole_numbers(std::mt19937& random, std::int64_t count) {
    Floats values(count);
    for (float& value : values) value = static_cast<float>(random() % 9) - 4;
    return values;
}

}  // namespace

TEST_CASE("a transposed convolution equals scattering each input through the kernel") {
    std::mt19937 random(1);
    const auto pick = [&](int lowest, int highest) {
        return std::uniform_int_distribution<std::int64_t>(lowest, highest)(random);
    };
    for (int trial = 0; trial < 300; ++trial) {
        Conv conv{.groups = pick(1, 2)};
        conv.filters = conv.groups * pick(1, 2);
        const Shape input{conv.groups * pick(1, 2), pick(1, 4), pick(1, 4)};
        Shape output{conv.filters};
        for (WindowAxis& axis : conv.window) {
            axis = {pick(1, 4), pick(1, 3), pick(1, 2), pick(-2, 4), pick(-2, 3)};
            output.push_back((input[output.size()] - 1) * axis.stride + (axis.kernel - 1) * axis.dilation + 1 -
                             axis.before - axis.after);
        }
        if (output[1] < 1 || output[2] < 1) continue;
        const auto [rows, cols] = conv.window;
        const Shape kernel{input[0], conv.filters / conv.groups, rows.kernel, cols.kernel};
        const Floats x = whole_numbers(random, elements_of(input));
        const Floats weights = whole_numbers(random, elements_of(kernel));
        const Floats bias = whole_numbers(random, conv.filters);

        Floats expected;
        for (const float value : bias) expected.insert(expected.end(), output[1] * output[2], value);
        for (std::int64_t i = 0; i < std::ssize(x); ++i) {
            const std::int64_t channel = i / (input[1] * input[2]);
            const std::int64_t taps = std::ssize(weights) / input[0];
            for (std::int64_t k = 0; k < taps; ++k) {
                const std::int64_t filter =
                    channel / (input[0] / conv.groups) * kernel[1] + k / (rows.kernel * cols.kernel);
                const std::int64_t row =
                    i / input[2] % input[1] * rows.stride + k / cols.kernel % rows.kernel * rows.dilation - rows.before;
                const std::int64_t col = i % input[2] * cols.stride + k % cols.kernel * cols.dilation - cols.before;
                if (row < 0 || row >= output[1] || col < 0 || col >= output[2]) continue;
                expected[(filter * output[1] + row) * output[2] + col] += x[i] * weights[channel * taps + k];
            }
        }

        Network network(input);
        network.layer.weights = {kernel, weights};
        network.layer.bias = {{conv.filters}, bias};
        CAPTURE(trial);
        CHECK(network.run(add_conv_transpose(network.builder, network.layer, conv), x) == expected);
        CHECK(network.output_shape() == output);
    }
}

TEST_CASE("a transposed convolution multiplies no inserted zeros, and its convolution keeps the name") {
    Network network({8, 5, 5});
    network.layer.weights = {{8, 3, 2, 2}, Floats(96)};
    const WindowAxis axis{.kernel = 2, .stride = 2};
    network.run(add_conv_transpose(network.builder, network.layer, {.filters = 3, .window = {axis, axis}}),
                Floats(200));
    const Layer& conv = network.graph.layers[1];
    CHECK(conv.name == "op");
    CHECK(elements_of(conv.shape) * terms_per_output(network.graph, conv) == 25 * 96);
}

TEST_CASE("a 1-D convolution slides along the last axis") {
    Network network({1, 4});
    network.layer.op = Conv{.window = {WindowAxis{}, {.kernel = 2, .before = 1}}};
    network.layer.weights = {{1, 1, 2}, Floats{10, 1}};
    CHECK(network.run(add_one_dimensional(network.builder, network.layer), {1, 2, 3, 4}) == Floats{1, 12, 23, 34});
    CHECK(network.output_shape() == Shape{1, 4});
}

TEST_CASE("a batch norm scales and shifts each channel") {
    Network network({2, 2});
    network.layer.weights = {{2}, Floats{2, 3}};
    network.layer.bias = {{2}, Floats{10, 20}};
    const BatchNorm norm{.mean = {{2}, Floats{1, 2}}, .variance = {{2}, Floats{3, 15}}, .epsilon = 1};
    CHECK(network.run(add_batch_norm(network.builder, network.layer, norm), {1, 5, 6, 10}) == Floats{10, 14, 23, 26});
}

TEST_CASE("padding fills, reflects, repeats, wraps and crops") {
    const auto padded = [](const Pad& pad) {
        Network network({3});
        return network.run(add_pad(network.builder, network.layer, pad), {1, 2, 3});
    };
    CHECK(padded({{2}, {1}}) == Floats{0, 0, 1, 2, 3, 0});
    CHECK(padded({{-1}, {2}, PadMode::constant, 7}) == Floats{2, 3, 7, 7});
    CHECK(padded({{3}, {1}, PadMode::reflect}) == Floats{2, 3, 2, 1, 2, 3, 2});
    CHECK(padded({{2}, {1}, PadMode::edge}) == Floats{1, 1, 1, 2, 3, 3});
    CHECK(padded({{2}, {1}, PadMode::wrap}) == Floats{2, 3, 1, 2, 3, 1});
    CHECK_THROWS_WITH(padded({{-2}, {-1}}), Mentions("crops all of axis 0"));
}

TEST_CASE("resizing follows its coordinates") {
    const auto resized = [](std::int64_t size, Sampling sampling, Coordinates coordinates) {
        Network network({2});
        return network.run(add_resize(network.builder, network.layer, {{size}, {}, sampling, coordinates}), {0, 8});
    };
    CHECK(resized(4, Sampling::floor, Coordinates::asymmetric) == Floats{0, 0, 8, 8});
    CHECK(resized(4, Sampling::linear, Coordinates::asymmetric) == Floats{0, 4, 8, 8});
    CHECK(resized(4, Sampling::linear, Coordinates::half_pixel) == Floats{0, 2, 6, 8});
    CHECK(resized(5, Sampling::linear, Coordinates::align_corners) == Floats{0, 2, 4, 6, 8});
    CHECK(resized(3, Sampling::round_prefer_floor, Coordinates::align_corners) == Floats{0, 0, 8});
    CHECK(resized(3, Sampling::round_prefer_ceil, Coordinates::align_corners) == Floats{0, 8, 8});
}

TEST_CASE("LRN divides by the squares of neighbouring channels") {
    Network network({3, 1, 1});
    const Floats y =
        network.run(add_lrn(network.builder, network.layer, {.size = 3, .alpha = 3, .beta = 1, .bias = 2}), {1, 2, 3});
    CHECK(y[0] == Approx(1.0 / 7));
    CHECK(y[1] == Approx(2.0 / 16));
    CHECK(y[2] == Approx(3.0 / 15));
}

TEST_CASE("a split's parts must cover the axis") {
    Network network({2, 3});
    CHECK_THROWS_WITH(add_split(network.builder, network.layer, 1, {1, 1}), Mentions("add up to 3"));
    CHECK(network.run(add_split(network.builder, network.layer, 1, {1, 2})[1], {1, 2, 3, 4, 5, 6}) ==
          Floats{2, 3, 5, 6});
}

}  // namespace qboard::graph
