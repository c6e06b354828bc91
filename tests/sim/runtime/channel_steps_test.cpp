#include <fmt/format.h>

#include <algorithm>

#include "sim/quant/calibrate/kernels.h"
#include "sim/quant/plan/plan_file.h"
#include "sim/runtime/evaluation.h"
#include "tests/sim/runtime/random_network.h"
#include "tests/sim/runtime/seeds.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace qboard;

namespace {

/// Gives the output channels of every Conv and Dense ranges from 1 down to 1/8.
void spread_channels(graph::Graph& network) {
    for (graph::Layer& layer : network.layers) {
        if (!layer.is<graph::Conv, graph::Dense>()) continue;
        std::vector<float> weights(layer.weights.values().begin(), layer.weights.values().end());
        const std::size_t terms = weights.size() / layer.weights.shape()[0];
        for (std::size_t i = 0; i < weights.size(); ++i) weights[i] /= static_cast<float>(1 << (i / terms % 4));
        layer.weights = {layer.weights.shape(), weights};
    }
}

bool has_unequal_steps(const graph::LayerPlan& layer) {
    return std::ranges::max(layer.output.steps) > 1.1 * std::ranges::min(layer.output.steps);
}

}  // namespace

// A board and the reference share a plan's multipliers, so they would agree even if a layer broke the channels'
// proportions. At 14 bits, that would stand far above the noise of rounding.
TEST_CASE("steps by channel change no network's meaning, and a saved plan holds them") {
    const auto [first, count] = test::seeds(150);
    int with_steps = 0;
    for (int seed = first; seed < first + count; ++seed) {
        test::Random random(seed);
        const test::ScratchFolder folder;
        std::string text = test::random_network(random);
        const auto load = [&] { return runtime::load_network({.network = folder.write("net.yaml", text)}); };
        // An output has one step, so the network gets a last reader that can absorb more.
        const bool has_planes = load().layers.back().shape.size() >= 3;
        text += has_planes ? "  - {type: conv, filters: 3, kernel: 1}\n" : "  - {type: dense, outputs: 3}\n";
        INFO(fmt::format("seed {}\n{}", seed, text));
        graph::Graph network = load();
        spread_channels(network);
        const quant::Samples samples = runtime::random_dataset(network, 24).samples;
        const auto sqnr_db = [&](const graph::Plan& plan) {
            quant::Comparison comparison;
            for (std::int64_t i = 0; i < 2; ++i)
                comparison.add(reference::run_float(network, samples.read(i))[0],
                               reference::run_plan(plan, samples.read(i))[0]);
            return comparison.sqnr_db();
        };
        quant::Settings settings{.weights = {{numeric::integer_format(16)}},
                                 .activations = {{numeric::integer_format(14)}},
                                 .calibration = {quant::Method::max}};
        const graph::Plan plan = quant::calibrate(quant::declare(network, settings), settings, samples);
        with_steps += std::ranges::any_of(plan.layers, has_unequal_steps) ? 1 : 0;

        quant::save_plan(folder / "plan.yaml", network, plan, settings);
        const quant::Settings saved = quant::load_settings(folder / "plan.yaml");
        CHECK((reference::run_plan(quant::calibrate(quant::declare(network, saved), saved, {}), samples.read(0)) ==
               reference::run_plan(plan, samples.read(0))));

        settings.activations.granularity = quant::Granularity::tensor;
        const double plain = sqnr_db(quant::calibrate(quant::declare(network, settings), settings, samples));
        CHECK(sqnr_db(plan) > std::min(plain - 10, 55.0));
    }
    CHECK(with_steps >= count / 4);
}
