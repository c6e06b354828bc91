#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/io/mapped_file.h"
#include "sim/quant/calibrate/cosine_search.h"
#include "sim/quant/calibrate/kernels.h"
#include "sim/quant/plan/plan_file.h"
#include "sim/quant/plan/retry.h"
#include "sim/quant/search/format_search.h"
#include "tests/sim/quant/fixtures.h"

namespace qboard::quant {
namespace {

using reference::run_float;
using reference::run_plan;

/// One dense layer, `fc`, with as many outputs as biases.
graph::Graph dense(const Floats& weights, const Floats& biases) {
    const std::int64_t outputs = std::ssize(biases);
    const std::int64_t terms = std::ssize(weights) / outputs;
    graph::Graph graph = network("{input: {name: x, shape: [" + std::to_string(terms) +
                                 "]}, layers: [{name: fc, type: dense, outputs: " + std::to_string(outputs) + "}]}");
    graph.layers[1].weights = {{outputs, terms}, weights};
    graph.layers[1].bias = {{outputs}, biases};
    return graph;
}

TEST_CASE("steps, biases and multipliers follow from the largest magnitudes") {
    // Outputs are 255 * 0.5 + 25.5 = 153 and -255 + 1 = -254, so their step is 2.
    const graph::Plan plan = planned(dense({0.5, 0.25, -1, 0}, {25.5, 1}), plain_settings("calibration: {method: max}"),
                                     samples_of({{255, 0}}));
    CHECK(numbers_of(plan, "x.quantize").output == graph::Encoding{numeric::integer_format(8, false), {1}});
    const graph::LayerPlan& fc = numbers_of(plan, "fc");
    CHECK(fc.weights.steps == std::vector{0.5 / 127, 1.0 / 127});
    CHECK(fc.output.step() == 2);
    CHECK((fc.channels[0].bias == 6477));
    CHECK(numeric::ratio_of(fc.channels[1].multiplier) == Approx(1.0 / 254));
    // 2 * 255 * 128 + 6477 lies between 2^16 and 2^17.
    CHECK(fc.needed_accumulator_bits == 18);
    CHECK(run_plan(plan, {{255, 0}})[0] == Floats{154, -254});
}

TEST_CASE("Q formats keep their steps and need no data") {
    const Settings fixed = settings("{weights: {format: Q8.2}, activations: {format: Q16.4}}");
    const graph::Plan plan = planned(dense({1}, {0}), fixed, {});
    CHECK(run_plan(plan, {{51.7376732F}})[0] == Floats{51.75});
    CHECK_THROWS_WITH(planned(dense({1}, {1e9}), fixed, {}), Mentions("does not fit 32-bit sums"));
}

TEST_CASE("the step of a near-zero channel grows until its bias fits") {
    const Settings chosen =
        settings(GENERATE("{}", "calibration: {method: power_of_two}", "calibration: {method: cosine}"));
    const graph::Plan plan = planned(dense({1, 1e-12F}, {0, 0.75}), chosen, samples_of({{1}}));
    const graph::LayerPlan& fc = numbers_of(plan, "fc");
    CHECK((fc.channels[1].bias <= 1 << 30));
    CHECK((fc.channels[1].bias >= 1 << 29));
    CHECK(fc.needed_accumulator_bits <= 32);
    CHECK(run_plan(plan, {{1}})[0][1] == Approx(0.75).epsilon(0.01));
}

TEST_CASE("degenerate tensors give finite steps and right results") {
    const std::string method = GENERATE("max", "least_error", "cosine", "power_of_two");
    const std::string format = GENERATE("int8", "auto8", "fp8_e4m3", "mxint8");
    struct Case {
        Floats weights, biases, input;
    };
    const std::vector<Case> cases{{{0, 0}, {0}, {0, 0}},
                                  {{0, 0}, {1e-12F}, {1, 1}},
                                  {{0, 0}, {0.003F}, {90, -2}},
                                  {{1, 2}, {0.5}, {0, 0}},
                                  {{-3}, {0}, {7}},
                                  {{1e12F, 1, -1}, {0}, {1, 1, 1}},
                                  {{1, 1, 1}, {0}, {1, -1e12F, 2}},
                                  {{1e-40F, -3e-40F}, {1}, {1, 2}},
                                  {{1, 2}, {0}, {3e-40F, 1e-40F}}};
    for (std::size_t i = 0; i < cases.size(); ++i) {
        CAPTURE(method, format, i);
        const auto& [weights, biases, input] = cases[i];
        const graph::Graph graph = dense(weights, biases);
        const Settings chosen = settings("{weights: {format: " + format + "}, activations: {format: " + format +
                                         "}, calibration: {method: " + method + "}}");
        const graph::Plan plan = planned(graph, chosen, samples_of({input}));
        for (const graph::LayerPlan& layer : plan.layers)
            CHECK(std::isnormal(layer.output.step() * layer.weights.step()));
        // Fraction lengths stop at 64, and MX scales at 2^-127.
        const double floor = method == "power_of_two" || format == "mxint8" ? 0x1p-64 : 0;
        CHECK(run_plan(plan, {input})[0][0] == Approx(run_float(graph, {input})[0][0]).epsilon(0.1).margin(floor));
        CHECK(std::isfinite(measure(plan, chosen, samples_of({input})).back().sqnr_db.value()));
    }
}

TEST_CASE("values that are not finite are refused") {
    CHECK_THROWS_WITH(planned(dense({1}, {0}), {}, samples_of({{1}, {NAN}})), Mentions("sample 1 holds NaN"));
    CHECK_THROWS_WITH(planned(dense({INFINITY}, {0}), {}, samples_of({{1}})), Mentions("fc") && Mentions("weights"));
    CHECK_THROWS_WITH(planned(dense({1e30F}, {0}), plain_settings(), samples_of({{1e30F}})),
                      Mentions("fc") && Mentions("infinity"));
}

TEST_CASE("bias correction removes the mean error of rounded weights") {
    // In int2 the weights 1 and 0.25 become 1 and 0, which loses 0.25 times the second input's mean of 4.
    const std::string mode = GENERATE("weights", "outputs");
    const Settings chosen = settings(
        "{weights: {format: int2}, activations: {format: float32}, calibration: {method: max, bias_correction: " +
        mode + "}}");
    const graph::Plan plan = planned(dense({1, 0.25}, {10}), chosen, samples_of({{5, 2}, {-1, 6}}));
    CHECK(numbers_of(plan, "fc").channels[0].float_bias == 11);
}

TEST_CASE("power-of-two calibration takes the median over samples, and rescales by shifts") {
    const Settings chosen = load_settings("power_of_two", io::parse_yaml("calibration: {policy: no_overflow}", "set"));
    // The inputs ask for 6, 4 and 0 fraction bits, and the sample of zeros abstains.
    const graph::Plan plan = planned(dense({0.3F}, {0}), chosen, samples_of({{-1.5}, {0}, {-5}, {-100}}));
    CHECK(numbers_of(plan, "x.quantize").output.step() == 0x1p-4);
    CHECK(numbers_of(plan, "fc").weights.step() == 0x1p-8);
    CHECK(numbers_of(plan, "fc").output.step() == 0x1p-6);
    CHECK(std::has_single_bit(numbers_of(plan, "fc").channels[0].multiplier.mantissa));
}

TEST_CASE("cosine search picks the candidate that a direct evaluation does") {
    const graph::Graph graph = dense(gaussian(48, 1), gaussian(4, 2));
    const Batch inputs{gaussian(12, 3), gaussian(12, 4), gaussian(12, 5)};
    Batch targets;
    for (const Floats& input : inputs) targets.push_back(run_float(graph, {input})[0]);
    const auto score = [&](double weight_step, double input_step) {
        const auto rounded = [](double value, double step) {
            return std::clamp(std::round(value / step), -8.0, 7.0) * step;
        };
        double total = 0;
        for (std::size_t s = 0; s < inputs.size(); ++s) {
            double dot = 0, squares = 0, target_squares = 0;
            for (int c = 0; c < 4; ++c) {
                double sum = graph.layers[1].bias.values()[c];
                for (int k = 0; k < 12; ++k)
                    sum += rounded(inputs[s][k], input_step) *
                           rounded(graph.layers[1].weights.values()[c * 12 + k], weight_step);
                dot += sum * targets[s][c], squares += sum * sum, target_squares += targets[s][c] * targets[s][c];
            }
            total += dot / std::sqrt(squares * target_squares);
        }
        return total;
    };
    std::vector<double> candidates;
    for (int k = 0; k < 100; ++k) candidates.push_back(0.4 * 66 / (33 + k));
    double weight_step = 0.4, input_step = 0.4;
    const std::optional<std::int64_t> rounds = GENERATE(std::optional<std::int64_t>(1), std::optional<std::int64_t>());
    for (int round = 0; round < rounds.value_or(20); ++round) {
        weight_step = std::ranges::max(candidates, {}, [&](double step) { return score(step, input_step); });
        input_step = std::ranges::max(candidates, {}, [&](double step) { return score(weight_step, step); });
    }
    graph::Encoding weights{numeric::integer_format(4), {0.4}};
    graph::Encoding input = weights;
    search_steps({graph, graph.layers[1], inputs, targets, true, true, rounds}, weights, input);
    CHECK(weights.step() == Approx(weight_step));
    CHECK(input.step() == Approx(input_step));
}

TEST_CASE("calibration keeps what decides cycles, measures truly, and saves a plan that repeats it") {
    const std::string yaml =
        GENERATE("{}", "{weights: {format: auto6}, activations: {format: auto8}}",
                 "{weights: {format: mxint8}, activations: {format: mxfp8}}",
                 "{weights: {format: e5m10}, activations: {format: e4m7}}",
                 "{weights: {format: int7}, activations: {format: float32}}", "calibration: {method: power_of_two}",
                 "calibration: {method: cosine, rounds: 9, bias_correction: outputs}");
    const graph::Graph graph = network(GENERATE(small_cnn, small_transformer));
    CAPTURE(yaml, graph.layers.size());
    const Settings chosen = settings(yaml);
    const Samples samples = gaussian_samples(graph, 12);
    const graph::Plan declared = declare(graph, chosen);
    const graph::Plan plan = calibrate(declared, chosen, samples);
    for (graph::LayerId id = 0; id < plan.layers.size(); ++id) {
        CHECK(plan.layers[id].output.format.bits == declared.layers[id].output.format.bits);
        CHECK(plan.layers[id].needed_accumulator_bits <= declared.layers[id].accumulator_bits);
    }
    const double sqnr_db = against_floats(graph, plan, samples).sqnr_db();
    CHECK(sqnr_db > 12);
    CHECK(measure(plan, chosen, samples).back().sqnr_db.value() == Approx(sqnr_db).margin(1.5));

    const test::ScratchFolder folder;
    save_plan(folder / "plan.yaml", graph, plan, chosen);
    const graph::Plan restored = planned(graph, load_settings(folder / "plan.yaml"), {});
    for (int i = 0; i < 3; ++i) CHECK(run_plan(restored, samples.read(i)) == run_plan(plan, samples.read(i)));
}

TEST_CASE("a saved plan refuses whatever would make it wrong") {
    const test::ScratchFolder folder;
    const std::filesystem::path path = folder / "plan.yaml";
    const graph::Graph graph = dense({1, 0.5}, {1});
    save_plan(path, graph, planned(graph, {}, samples_of({{255, 0}})), {});
    const auto edited = [&](const std::string& from, const std::string& to) {
        std::string text(io::MappedFile(path).text());
        return load_settings(folder.write("edited.yaml", text.replace(text.find(from), from.size(), to)));
    };
    CHECK_THROWS_WITH(declare(network(small_cnn), load_settings(path)), Mentions("another network"));
    CHECK_THROWS_WITH(planned(dense({1, 0.6F}, {1}), load_settings(path), {}), Mentions("other weights"));
    CHECK_THROWS_WITH(load_settings(folder.write("cut.yaml", "# A qboard")), Mentions("empty"));
    CHECK_THROWS_WITH(edited("plan_version: 2", "plan_version: 3"), Mentions("version 3"));
    CHECK_THROWS_WITH(planned(graph, edited("step: 1", "step: 2"), {}), Mentions("changed after it was saved"));
    CHECK_THROWS_WITH(planned(graph, edited("format: int8", "format: int4"), {}), Mentions("settings give int4"));
    CHECK_THROWS_WITH(load_settings(path, io::parse_yaml("weights: {format: int4}", "set")),
                      Mentions("fixes every quant setting"));
    CHECK(load_settings(path, io::parse_yaml("weights: {format: int8}", "set")).saved_plan);
}

TEST_CASE("a retry widens the input's step, and its readers follow") {
    const Settings chosen = settings("{weights: {format: Q8.4}, activations: {format: Q16.4, on_overflow: retry}}");
    const graph::Plan plan = planned(dense({0.125}, {3}), chosen, {});
    REQUIRE(retryable_converts(plan) == std::vector<graph::LayerId>{1});
    CHECK(run_plan(plan, {{4096}})[0] == Floats{259});
    // 4096 needs 13 whole bits and a sign, which leaves 2.
    const graph::Plan retried = with_no_overflow_step(plan, 1, 0, 4096);
    CHECK(retried.layers[1].output.step() == 0.25);
    CHECK(run_plan(retried, {{4096}})[0] == Floats{515});
}

TEST_CASE("weights that overflow a Q format are converted again with fewer fraction bits") {
    const std::string formats = "{activations: {format: Q16.4}, weights: {format: Q8.7";
    const graph::Graph graph = dense({5, -3, 2, 0.5}, {0});
    CHECK(run_plan(planned(graph, settings(formats + "}}"), {}), {{1, 1, 1, 1}})[0] == Floats{1.5});
    const Settings retrying = settings(formats + ", on_overflow: retry}}");
    // 5 needs 3 whole bits and a sign, which leaves 4.
    const graph::Plan plan = planned(graph, retrying, {});
    CHECK(numbers_of(plan, "fc").weights.steps == std::vector{0x1p-4});
    CHECK(run_plan(plan, {{1, 1, 1, 1}})[0] == Floats{4.5});
    CHECK(numbers_of(planned(dense({0.125}, {0}), retrying, {}), "fc").weights.step() == 0x1p-7);
}

TEST_CASE("the preset for powers of two is symmetric") {
    for (const graph::LayerPlan& layer : declare(network(small_cnn), load_settings("power_of_two")).layers) {
        CHECK(layer.output.format.is_signed);
        CHECK(layer.output.format.zero_point == 0);
    }
}

TEST_CASE("the value that pads a max pool does not set its step") {
    const std::string value = GENERATE("-255", "-127.5", "-9999");
    const graph::Graph graph = network(R"({input: {shape: [3, 8, 8]}, weights: random, layers: [
        {type: conv, filters: 8, kernel: 1}, {type: pad, padding: 1, value: )" +
                                       value + R"(},
        {type: maxpool, kernel: 3, stride: 1}, {type: conv, filters: 4, kernel: 1}]})");
    const Samples samples = gaussian_samples(graph, 8);
    CHECK(against_floats(graph, planned(graph, {}, samples), samples).sqnr_db() > 35);
}

TEST_CASE("an input's outliers are clipped only if the network ignores them") {
    std::vector<Floats> inputs;
    for (unsigned i = 0; i < 32; ++i) inputs.push_back(gaussian(8, i));
    inputs[0][0] = 100;
    const auto clipping_point = [&](float first_weight) {
        const graph::Plan plan = planned(dense({first_weight, 1, 1, 1, 1, 1, 1, 1}, {0}), {}, samples_of(inputs));
        const graph::Encoding& codes = numbers_of(plan, "x.quantize").output;
        return codes.step() * static_cast<double>(numeric::highest_level(codes.format));
    };
    CHECK(clipping_point(0) == Approx(8).epsilon(0.02));
    CHECK(clipping_point(1) > 95);
}

TEST_CASE("the search narrows what the goal allows, and nothing that is pinned") {
    const graph::Graph graph = network(small_cnn);
    const Samples samples = gaussian_samples(graph, 40);
    const Settings start = settings("layers: {c1: {weights: {format: int8}}}");
    const SearchResult loose = search_formats(graph, start, samples, {.max_drop = 100});
    CHECK(loose.first_cost == 216 + 576 + 1280);
    CHECK(loose.cost == 216 + (576 + 1280) / 4.0);
    const SearchResult tight = search_formats(graph, start, samples, {.max_drop = 0.5});
    CHECK(tight.loss.drop <= 0.5);
    CHECK(tight.cost > loose.cost);
    CHECK(tight.cost < loose.first_cost);
    CHECK(search_formats(graph, start, samples, {.max_drop = 100, .widths = {5, 8}}).cost ==
          216 + (576 + 1280) * 5 / 8.0);
    CHECK_THROWS_WITH(search_formats(graph, start, samples_of(std::vector(40, samples.read(0)[0])), {}),
                      Mentions("32 different calibration samples"));
}

}  // namespace
}  // namespace qboard::quant
