#include <cmath>

#include "sim/quant/calibrate/kernels.h"
#include "sim/quant/calibrate/steps.h"
#include "sim/quant/plan/plan_file.h"
#include "sim/reference/levels.h"
#include "tests/sim/quant/fixtures.h"

// Each part of the default scheme, on a small network with the fault that it cures.
namespace qboard::quant {
namespace {

/// Multiplies the weights and biases of each output channel by `factor(channel)`.
template <class Factor>
void scale_channels(graph::Graph& graph, std::string_view name, Factor factor) {
    graph::Layer& layer = graph.layers[id_of(graph, name)];
    for (graph::Tensor* tensor : {&layer.weights, &layer.bias}) {
        Floats values(tensor->values().begin(), tensor->values().end());
        const std::size_t terms = values.size() / tensor->shape()[0];
        for (std::size_t i = 0; i < values.size(); ++i) values[i] *= static_cast<float>(factor(i / terms));
        *tensor = {tensor->shape(), values};
    }
}

/// On samples that calibration has not seen.
double sqnr_db(const graph::Graph& graph, std::string_view yaml, const Samples& samples, std::int64_t calibrating) {
    Samples first = samples;
    first.count = calibrating;
    const graph::Plan plan = planned(graph, settings(yaml), first);
    const Samples rest{samples.count - calibrating, [&](std::int64_t i) { return samples.read(calibrating + i); }};
    return against_floats(graph, plan, rest).sqnr_db();
}

TEST_CASE("a range with a zero point has 0 on a code, and holds both its ends") {
    // -1 to 3 in 255 steps puts 0 at 63.75, so 64 codes lie below it and 191 above.
    const graph::Encoding encoding = encoding_for_range(8, -1, 3);
    CHECK(numeric::lowest_level(encoding.format) == -64);
    CHECK(encoding.step() == 3.0 / 191);
    CHECK(encoding_for_range(8, 0, 255).step() == 1);
    CHECK(numeric::highest_level(encoding_for_range(8, -1e-9, 1).format) == 254);
    // Cycles count a zero point, so even a centred range has one.
    const numeric::Format centred = encoding_for_range(8, -128, 127).format;
    CHECK(centred.zero_point == 128);
    CHECK(numeric::lowest_level(centred) == -128);
}

TEST_CASE("a zero point gains a bit on a tensor that is hardly ever negative") {
    const graph::Graph graph = network(R"({input: {shape: [64]}, weights: random, layers: [
        {name: fc, type: dense, outputs: 8}]})");
    std::vector<Floats> inputs(24, Floats(64));
    std::mt19937 random(1);
    for (Floats& sample : inputs) {
        for (float& value : sample) value = static_cast<float>(random() % 10'000) / 100 - 1;
    }
    const std::string wide = "{weights: {format: int16}, activations: {zero_points: ";
    CHECK(sqnr_db(graph, wide + "true}}", samples_of(inputs), 12) -
              sqnr_db(graph, wide + "false}}", samples_of(inputs), 12) ==
          Approx(6).margin(1.5));
}

TEST_CASE("one rounding keeps a function from losing its codes to a long negative side") {
    graph::Graph graph = network(R"({input: {shape: [4, 8, 8]}, weights: random, layers: [
        {name: c1, type: conv, filters: 8, kernel: 1, activation: silu}, {type: conv, filters: 4, kernel: 1}]})");
    graph.layers[1].bias = {{8}, Floats{-200, 0, 0, 0, 0, 0, 0, 0}};
    const Samples samples = gaussian_samples(graph, 24);
    CHECK(sqnr_db(graph, "{}", samples, 16) > 30);
    CHECK(sqnr_db(graph, "activations: {round_once: false, granularity: tensor}", samples, 16) < 20);
    const graph::Plan plan = declare(graph, {});
    CHECK(numbers_of(plan, "c1").output.format == numeric::integer_format(16));
    CHECK(numbers_of(plan, "c1.activation").in_requantizer);
}

TEST_CASE("steps by channel resolve narrow channels, through whatever keeps their proportions") {
    const std::string between =
        GENERATE("{name: t, type: identity}", "{name: t, type: relu}", "{name: t, type: hard_swish}",
                 "{name: t, type: avgpool, kernel: 2}",
                 "{type: maxpool, kernel: 2}, {name: t, type: resize, size: [40, 40], mode: linear}",
                 "{name: m, type: maxpool, kernel: 3, stride: 1, padding: 1}, {name: t, type: add, inputs: [wide, m]}",
                 "{name: m, type: slice, shape: [4, 32, 32], starts: [4, 0, 0]}, {name: n, type: slice, inputs: "
                 "[wide], shape: [4, 32, 32], "
                 "starts: [0, 0, 0]}, {name: t, type: concat, inputs: [n, m]}",
                 "{name: g, type: conv, inputs: [x], filters: 8, kernel: 1, activation: sigmoid}, {name: t, type: "
                 "multiply, inputs: [wide, g]}");
    CAPTURE(between);
    graph::Graph graph = network(R"({input: {name: x, shape: [4, 32, 32]}, weights: random, layers: [
        {name: wide, type: conv, filters: 8, kernel: 1}, )" +
                                 between + R"(,
        {name: narrow, type: conv, kernel: 3, groups: depthwise}, {type: conv, filters: 4, kernel: 1}]})");
    scale_channels(graph, "wide", [](std::size_t channel) { return channel == 0 ? 100 : 1; });
    scale_channels(graph, "narrow", [](std::size_t channel) { return channel == 0 ? 0.01 : 1; });
    const Samples samples = gaussian_samples(graph, 36);
    CHECK(sqnr_db(graph, "{}", samples, 32) > sqnr_db(graph, "activations: {granularity: tensor}", samples, 32) + 8);
}

TEST_CASE("a channel that calibration saw few values of keeps nearly its tensor's step") {
    graph::Graph graph = network(R"({input: {shape: [16]}, weights: random, layers: [
        {name: hidden, type: dense, outputs: 64, activation: relu}, {type: dense, outputs: 4}]})");
    const std::vector<double> steps =
        numbers_of(planned(graph, {}, gaussian_samples(graph, 14)), "hidden").output.steps;
    REQUIRE(steps.size() == 64);
    CHECK(std::ranges::min(steps) > 0.95 * std::ranges::max(steps));
}

TEST_CASE("ReLU6 still ends at 6 in every channel") {
    graph::Graph graph = network(R"({input: {shape: [2, 32, 32]}, weights: random, layers: [
        {name: c1, type: conv, filters: 4, kernel: 1, activation: relu6}, {type: conv, kernel: 3, groups: depthwise}]})");
    scale_channels(graph, "c1", [](std::size_t channel) { return std::pow(4.0, channel) / 8; });
    const graph::Encoding codes = numbers_of(planned(graph, {}, gaussian_samples(graph, 32)), "c1").output;
    CHECK(std::ranges::max(codes.steps) * 255 == Approx(6));
    CHECK(std::ranges::min(codes.steps) * 255 < 3);
}

TEST_CASE("a concat copies parts that are written in its own steps") {
    graph::Graph graph = network(R"({input: {name: x, shape: [2, 16, 16]}, weights: random, layers: [
        {name: a, type: conv, filters: 2, kernel: 1, activation: relu}, {name: b, type: conv, inputs: [x], filters: 3, kernel: 1},
        {name: joined, type: concat, inputs: [a, b, x]}, {type: conv, filters: 4, kernel: 1}]})");
    const Samples samples = gaussian_samples(graph, 12);
    const graph::Plan plan = planned(graph, {}, samples);
    const graph::LayerPlan& joined = numbers_of(plan, "joined");
    CHECK(joined.rescales == std::vector{false, false, true});
    CHECK(numbers_of(plan, "a").output ==
          graph::Encoding{joined.output.format, {joined.output.step(0), joined.output.step(1)}});
    CHECK(numbers_of(plan, "b").output.step(2) == joined.output.step(4));
    CHECK(against_floats(graph, plan, samples).sqnr_db() > 33);
}

TEST_CASE("a float output comes straight from the sums, however far it lies from calibration") {
    graph::Graph graph = network("{input: {name: x, shape: [2]}, layers: [{name: fc, type: dense, outputs: 1}]}");
    graph.layers[1].weights = {{1, 2}, Floats{127, 1}};
    graph.layers[1].bias = {{1}, Floats{0}};
    const graph::Plan plan = planned(graph, settings("calibration: {method: max}"), samples_of({{0, 255}}));
    CHECK(plan.layers.size() == 3);
    CHECK(reference::run_plan(plan, {{200, 3}})[0] == Floats{200 * 127 + 3});
}

TEST_CASE("boxes are decoded to a fraction of a pixel") {
    graph::Graph graph =
        network(R"({input: {shape: [8, 8]}, weights: random, layers: [{name: distance, type: dense, outputs: 4},
        {name: anchors, type: constant, shape: [8, 4]}, {type: add, inputs: [distance, anchors]}, {type: affine, alpha: 32}]})");
    Floats anchors(32);
    for (std::size_t i = 0; i < anchors.size(); ++i) anchors[i] = static_cast<float>(2 * i);
    graph.layers[id_of(graph, "anchors")].weights = {{8, 4}, anchors};
    const Samples samples = gaussian_samples(graph, 16);
    const Comparison boxes = against_floats(graph, planned(graph, {}, samples), samples);
    CHECK(std::sqrt(boxes.noise / (16 * 32)) < 0.5);
}

TEST_CASE("pixels are not put in a minifloat") {
    const graph::Graph graph = network(small_cnn);
    const auto input_format = [&](std::string_view yaml) {
        return numeric::name_of(numbers_of(declare(graph, settings(yaml)), "x.quantize").output.format);
    };
    CHECK(input_format("activations: {format: fp8_e4m3}") == "int8");
    CHECK(input_format("{activations: {format: fp8_e4m3}, layers: {x: {format: fp8_e4m3}}}") == "fp8_e4m3");
}

TEST_CASE("error feedback moves a weight's error to an input that is its copy") {
    // Alone, 0.4 and 0.4 both round to 0 in steps of 1. Together they should be 1.
    graph::Graph graph = network("{input: {shape: [3]}, layers: [{name: fc, type: dense, outputs: 1}]}");
    graph.layers[1].weights = {{1, 3}, Floats{0.4F, 0.4F, 7}};
    graph.layers[1].bias = {{1}, Floats{0}};
    std::vector<Floats> inputs;
    for (unsigned i = 0; i < 64; ++i) inputs.push_back({gaussian(2, i)[0], gaussian(2, i)[0], gaussian(2, i)[1]});
    const auto levels = [&](const std::string& rounding) {
        const Settings chosen =
            settings("{weights: {format: int4, rounding: " + rounding + "}, calibration: {method: max}}");
        const graph::Plan plan = planned(graph, chosen, samples_of(inputs));
        return reference::quantize_weights(plan, id_of(plan.graph, "fc"));
    };
    CHECK(levels("nearest") == reference::Levels{0, 0, 7});
    const reference::Levels fed_back = levels("error_feedback");
    CHECK(fed_back[0] + fed_back[1] == 1);
    CHECK(fed_back[2] == 7);
}

TEST_CASE("error feedback helps on other data, in groups and in blocks, and its plan repeats") {
    const std::string layer =
        GENERATE("filters: 6, kernel: 3, groups: 2, stride: 2, padding: 1", "filters: 2, kernel: 13, padding: 6");
    const graph::Graph graph = network(
        "{input: {shape: [8, 12, 12]}, weights: random, layers: [{type: avgpool, kernel: 5, "
        "stride: 1, padding: 2}, {type: conv, " +
        layer + "}]}");
    const Samples samples = gaussian_samples(graph, 40);
    CHECK(sqnr_db(graph, "weights: {format: int3}", samples, 32) >
          sqnr_db(graph, "weights: {format: int3, rounding: nearest}", samples, 32) + 2);

    const Settings chosen = settings(GENERATE("weights: {format: int3}", "weights: {format: fp6_e2m3}"));
    const graph::Plan plan = planned(graph, chosen, gaussian_samples(graph, 4));
    const test::ScratchFolder folder;
    save_plan(folder / "plan.yaml", graph, plan, chosen);
    const graph::Plan restored = planned(graph, load_settings(folder / "plan.yaml"), {});
    CHECK(reference::run_plan(restored, samples.read(9)) == reference::run_plan(plan, samples.read(9)));
}

}  // namespace
}  // namespace qboard::quant
