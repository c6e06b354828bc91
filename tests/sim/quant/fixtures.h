#pragma once

#include <algorithm>
#include <random>

#include "sim/import/network.h"
#include "sim/quant/calibrate/kernels.h"
#include "sim/quant/planner.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

namespace qboard::quant {

using reference::Floats;

inline graph::Graph network(std::string_view yaml) {
    const test::ScratchFolder folder;
    return import::load_network(folder.write("net.yaml", yaml).string());
}

inline Settings settings(std::string_view yaml = "{}") { return read_settings(io::parse_yaml(yaml, "quant.yaml")); }

/// One symmetric step for each activation, and an output in codes like any other tensor.
inline Settings plain_settings(std::string_view yaml = "{}") {
    const io::Node plain = io::parse_yaml(
        "activations: {granularity: tensor, zero_points: false, round_once: false, precise_outputs: false}", "plain");
    return read_settings(plain.merged(io::parse_yaml(yaml, "quant.yaml")));
}

inline Samples samples_of(const std::vector<Floats>& values) {
    return {std::ssize(values), [values](std::int64_t i) { return std::vector<Floats>{values.at(i)}; }};
}

inline Floats gaussian(std::size_t size, unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<float> normal;
    Floats values(size);
    for (float& value : values) value = normal(random);
    return values;
}

inline Samples gaussian_samples(const graph::Graph& graph, int count) {
    std::vector<Floats> values;
    for (int i = 0; i < count; ++i) values.push_back(gaussian(graph::elements_of(graph.layers[0].shape), i));
    return samples_of(values);
}

inline graph::Plan planned(const graph::Graph& graph, const Settings& chosen, const Samples& samples) {
    return calibrate(declare(graph, chosen), chosen, samples);
}

inline Comparison against_floats(const graph::Graph& graph, const graph::Plan& plan, const Samples& samples) {
    Comparison comparison;
    for (std::int64_t i = 0; i < samples.count; ++i)
        comparison.add(reference::run_float(graph, samples.read(i))[0], reference::run_plan(plan, samples.read(i))[0]);
    return comparison;
}

inline graph::LayerId id_of(const graph::Graph& graph, std::string_view name) {
    const auto found = std::ranges::find(graph.layers, name, &graph::Layer::name);
    REQUIRE(found != graph.layers.end());
    return found - graph.layers.begin();
}

inline const graph::LayerPlan& numbers_of(const graph::Plan& plan, std::string_view name) {
    return plan.layers[id_of(plan.graph, name)];
}

inline constexpr std::string_view small_cnn = R"(
input: {name: x, shape: [3, 8, 8]}
weights: random
layers:
  - {name: c1, type: conv, filters: 8, kernel: 3, padding: 1, activation: relu}
  - {name: c2, type: conv, filters: 8, kernel: 3, padding: 1}
  - {name: sum, type: add, inputs: [c1, c2], activation: relu}
  - {name: pool, type: maxpool, kernel: 2}
  - {name: flat, type: flatten}
  - {name: fc, type: dense, outputs: 10}
  - {name: soft, type: softmax}
)";

inline constexpr std::string_view small_transformer = R"(
input: {name: x, shape: [4, 8]}
weights: random
layers:
  - {name: norm, type: layer_norm}
  - {name: q, type: dense, outputs: 8}
  - {name: scores, type: matmul, inputs: [q, q], transpose_right: true, scale: 0.1}
  - {name: masked, type: causal_mask}
  - {name: soft, type: softmax}
  - {name: mix, type: matmul, inputs: [soft, q]}
  - {name: out, type: dense, outputs: 8}
  - {name: sum, type: add, inputs: [x, out]}
  - {name: norm2, type: rms_norm}
  - {name: up, type: dense, outputs: 16}
  - {name: act, type: gelu}
  - {name: down, type: dense, outputs: 8}
)";

}  // namespace qboard::quant
