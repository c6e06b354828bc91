#include "sim/reference/interpreter.h"

#include <cmath>
#include <random>

#include "sim/graph/builder.h"
#include "sim/reference/products.h"
#include "tests/support/catch.h"

namespace qboard::reference {
namespace {

using graph::Layer;
using graph::Shape;
using numeric::Int128;
using std::int64_t;

/// A graph of one layer that reads inputs of these shapes.
graph::Graph graph_of(Layer layer, const std::vector<Shape>& shapes) {
    graph::Builder builder("one");
    for (const Shape& shape : shapes) layer.inputs.push_back(builder.add({.op = graph::Input{}, .shape = shape}));
    const graph::LayerId id = builder.add(std::move(layer));
    return std::move(builder).finish({{"out", id}});
}

Floats run(Layer layer, const std::vector<Shape>& shapes, const std::vector<Floats>& inputs) {
    return run_float(graph_of(std::move(layer), shapes), inputs).at(0);
}

/// A plan that converts its input, runs one layer on codes, and converts back. The caller fills in layer 2.
graph::Plan plan_of(const Layer& layer, const Shape& shape, const graph::Encoding& input,
                    const graph::Encoding& output) {
    const graph::Graph source = graph_of(layer, {shape});
    Layer middle = source.layers.at(1);
    middle.inputs = {1};
    graph::Plan plan{.is_calibrated = true};
    plan.graph.layers = {source.layers[0],
                         {.op = graph::Convert{}, .inputs = {0}, .shape = shape},
                         middle,
                         {.op = graph::Convert{}, .inputs = {2}, .shape = middle.shape}};
    plan.graph.outputs = {{"out", 3}};
    plan.layers = {
        {.output = {numeric::float32}}, {.output = input}, {.output = output}, {.output = {numeric::float32}}};
    return plan;
}

graph::Window square(graph::WindowAxis axis) { return {axis, axis}; }

TEST_CASE("a depthwise convolution keeps its channels apart") {
    Floats input(16, 1);
    input.resize(32, 2);
    const Layer conv{.op = graph::Conv{2, 2, square({3})}, .weights = {{2, 1, 3, 3}, Floats(18, 1)}};
    CHECK(run(conv, {{2, 4, 4}}, {input}) == Floats{9, 9, 9, 9, 18, 18, 18, 18});
}

TEST_CASE("matrix products keep their operands' order") {
    CHECK(run({.op = graph::MatMul{}}, {{2, 1}, {1, 2}}, {{1, 2}, {3, 4}}) == Floats{3, 4, 6, 8});
    CHECK(run({.op = graph::MatMul{true, 0.5}}, {{2, 1, 2}, {1, 2}}, {{1, 2, 3, 4}, {2, 4}}) == Floats{5, 11});
    const Layer dense{.op = graph::Dense{2},
                      .weights = {{2, 2}, Floats{1, 2, 3, -4}},
                      .bias = {{2}, Floats{10, 0}},
                      .activation = {0, 20}};
    CHECK(run(dense, {{2, 2}}, {{1, 1, 8, 2}}) == Floats{13, 0, 20, 16});
}

TEST_CASE("convolution sums equal a direct loop's, exactly, for levels of any width") {
    std::mt19937_64 random(1);
    const auto pick = [&](int64_t lowest, int64_t highest) {
        return lowest + static_cast<int64_t>(random() % (highest - lowest + 1));
    };
    for (int trial = 0; trial < 60; ++trial) {
        const auto axis = [&] { return graph::WindowAxis{pick(1, 3), pick(1, 3), pick(1, 2), pick(0, 2), pick(0, 2)}; };
        const int64_t groups = pick(1, 3), channels = pick(1, 3), filters = pick(1, 3), height = pick(5, 8),
                      width = pick(5, 8);
        const graph::Window window{axis(), axis()};
        const auto& [down, across] = window;
        const Shape weight_shape{groups * filters, channels, down.kernel, across.kernel};
        const graph::Graph graph = graph_of({.op = graph::Conv{groups * filters, groups, window},
                                             .weights = {weight_shape, Floats(graph::elements_of(weight_shape))}},
                                            {{groups * channels, height, width}});
        const auto levels = [&](int64_t count) {
            const int64_t largest = int64_t{1} << pick(1, 44);
            std::vector<int64_t> values(count);
            for (int64_t& value : values) value = trial % 4 == 0 ? -largest : pick(-largest, largest);
            return values;
        };
        const std::vector<int64_t> input = levels(groups * channels * height * width);
        const std::vector<int64_t> weights = levels(graph::elements_of(weight_shape));
        const Shape& to = graph.layers[1].shape;
        std::vector<Int128> expected(graph::elements_of(to));
        const int64_t terms = channels * down.kernel * across.kernel;
        for (int64_t i = 0; i < std::ssize(expected); ++i) {
            const int64_t filter = i / (to[1] * to[2]);
            for (int64_t t = 0; t < terms; ++t) {
                const int64_t channel = filter / filters * channels + t / (down.kernel * across.kernel);
                const int64_t y =
                    i / to[2] % to[1] * down.stride + t / across.kernel % down.kernel * down.dilation - down.before;
                const int64_t x = i % to[2] * across.stride + t % across.kernel * across.dilation - across.before;
                if (y < 0 || y >= height || x < 0 || x >= width) continue;
                expected[i] += Int128{input[(channel * height + y) * width + x]} * weights[filter * terms + t];
            }
        }
        REQUIRE((multiply_exactly(graph, graph.layers[1], input, weights) == expected));
    }
}

TEST_CASE("pools treat padding and ceil mode as their operators say") {
    const Floats input{-1, -2, -3, -4, -5, -6, -7, -8, -9};
    const graph::Window padded = square({2, 2, 1, 1, 0});
    CHECK(run({.op = graph::Pool{true, padded}}, {{1, 3, 3}}, {input}) == Floats{-1, -2, -4, -5});
    CHECK(run({.op = graph::Pool{false, padded}}, {{1, 3, 3}}, {input}) == Floats{-1, -2.5, -5.5, -7});
    CHECK(run({.op = graph::Pool{false, padded, false, true}}, {{1, 3, 3}}, {input}) ==
          Floats{-0.25, -1.25, -2.75, -7});
    CHECK(run({.op = graph::Pool{false, square({2, 2}), true, true}}, {{1, 3, 3}}, {input}) ==
          Floats{-3, -4.5, -7.5, -9});
    CHECK(run({.op = graph::Reduce{false, {0}}}, {{3, 3}}, {input}) == Floats{-4, -5, -6});
    CHECK(run({.op = graph::Reduce{true, {1}}}, {{3, 3}}, {input}) == Floats{-1, -4, -7});
}

TEST_CASE("movers place each element") {
    const Floats input{1, 2, 3, 4, 5, 6};
    CHECK(run({.op = graph::Transpose{{1, 0}}}, {{2, 3}}, {input}) == Floats{1, 4, 2, 5, 3, 6});
    CHECK(run({.op = graph::Slice{{1, -1}, {1, 2}}, .shape = {1, 3}}, {{2, 3}}, {input}) == Floats{0, 5, 0});
    CHECK(run({.op = graph::Take{1, {2, 0, 0}}}, {{2, 3}}, {input}) == Floats{3, 1, 1, 6, 4, 4});
    CHECK(run({.op = graph::Take{1, {0, 2}, {0.25, 0.5}}}, {{2, 3}}, {input}) == Floats{1.25, 3, 4.25, 6});
    CHECK(run({.op = graph::Concat{1}}, {{2, 3}, {2, 1}}, {input, {7, 8}}) == Floats{1, 2, 3, 7, 4, 5, 6, 8});
    CHECK(run({.op = graph::Binary{numeric::BinaryKind::subtract}}, {{2, 1}, {3}}, {{10, 20}, {1, 2, 3}}) ==
          Floats{9, 8, 7, 19, 18, 17});
}

TEST_CASE("an embedding picks rows and refuses other indices") {
    const Layer table{.name = "words", .op = graph::Embedding{}, .weights = {{2, 2}, Floats{1, 2, 3, 4}}};
    CHECK(run(table, {{2}}, {{1, 0}}) == Floats{3, 4, 1, 2});
    for (const float index : {2.0F, -1.0F, 0.5F, NAN}) CHECK_THROWS_AS(run(table, {{1}}, {{index}}), io::InputError);
}

TEST_CASE("row functions work along their axis") {
    const Floats softmax =
        run({.op = graph::RowFunction{numeric::RowKind::softmax, 0}}, {{2, 2}}, {{0, 5, std::log(3.0F), 5}});
    CHECK(softmax[0] == Approx(0.25));
    CHECK(softmax[1] == 0.5);
    CHECK(softmax[2] == Approx(0.75));
    const Layer norm{.op = graph::RowFunction{numeric::RowKind::layer_norm, 0, 1, 12},
                     .weights = {{2}, Floats{2, 4}},
                     .bias = {{2}, Floats{0, 1}}};
    CHECK(run(norm, {{2}}, {{1, 5}}) == Floats{-1, 3});
    CHECK(run({.op = graph::RowFunction{numeric::RowKind::rms_norm, 0, 1, 3}}, {{2}}, {{1, 5}}) == Floats{0.25, 1.25});
}

TEST_CASE("a plan rounds each sum once, after its bias, and saturates") {
    const graph::Encoding whole{numeric::integer_format(8)};
    graph::Plan plan =
        plan_of({.op = graph::Dense{3}, .weights = {{3, 1}, Floats{5, -6, 100}}}, {1}, whole, {whole.format, {4}});
    plan.layers[2].weights = whole;
    const numeric::Multiplier quarter = numeric::multiplier_for(0.25);
    plan.layers[2].channels = {{0, quarter}, {0, quarter}, {1000, quarter}};
    // 5 / 4 gives 1 and not 2; -6 / 4 is a tie; 1100 / 4 saturates.
    CHECK(run_plan(plan, {{1}}).at(0) == Floats{4, -8, 508});
}

TEST_CASE("padding is level 0 under a zero point") {
    numeric::Format format = numeric::integer_format(8, false);
    format.zero_point = 100;
    graph::Plan plan =
        plan_of({.op = graph::Conv{1, 1, square({3, 1, 1, 1, 1})}, .weights = {{1, 1, 3, 3}, Floats(9, 1)}}, {1, 1, 2},
                {format}, {format});
    plan.layers[2].weights = {numeric::integer_format(8)};
    plan.layers[2].channels.resize(1);
    CHECK(run_plan(plan, {{-7, 3}}).at(0) == Floats{-4, -4});
}

TEST_CASE("each MX block has its own scale") {
    // E2M1 holds 0.5, 1, 1.5, 2, 3, 4 and 6 times its block's scale, which is 16 for a peak of 100 and 1/8 for 0.8.
    const graph::Encoding blocks{numeric::parse_format("mxfp4")->format, {0x1p-8}};
    const graph::Plan plan = plan_of({.op = graph::Unary{}, .activation = {-1000, 1000}}, {34}, blocks, blocks);
    Floats input(34);
    input[0] = 100, input[1] = 40, input[2] = 3, input[32] = 0.8F, input[33] = -0.2F;
    Floats expected(34);
    expected[0] = 96, expected[1] = 32, expected[32] = 0.75, expected[33] = -0.1875;
    CHECK(run_plan(plan, {input}).at(0) == expected);
}

}  // namespace
}  // namespace qboard::reference
