#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/import/board.h"
#include "sim/runtime/evaluation.h"
#include "tests/sim/runtime/random_network.h"
#include "tests/sim/runtime/seeds.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace qboard;

namespace {

/// The samples after those that calibrate lie far outside the calibrated range.
void add_extremes(runtime::RunData& data, const graph::Graph& network) {
    data.calibration.count = std::min<std::int64_t>(data.calibration.count, 2);
    if (network.layers[0].as<graph::Input>()->holds_indices) return;
    data.inputs.samples.read = [read = data.inputs.samples.read](std::int64_t index) {
        std::vector<reference::Floats> sample = read(index);
        for (float& value : sample[0]) value = index == 3 ? value * 30 : index == 4 ? 30 : value;
        return sample;
    };
}

bool are_close(const reference::Floats& actual, const reference::Floats& expected) {
    float peak = 1;
    for (const float value : expected) peak = std::max(peak, std::abs(value));
    return std::ranges::equal(actual, expected,
                              [&](float a, float b) { return a == b || std::abs(a - b) <= 2e-3F * peak; });
}

void check_accounts(const runtime::Timing& with_values, const runtime::Timing& timed, const graph::Plan& plan,
                    std::int64_t batch) {
    CHECK(with_values.load_cycles == timed.load_cycles);
    for (graph::LayerId id = 0; id < plan.layers.size(); ++id) {
        const graph::Layer& layer = plan.graph.layers[id];
        const cost::Activity& activity = timed.layers[id];
        INFO(layer.name);
        CHECK(with_values.layers[id].cycles == activity.cycles);
        CHECK(std::accumulate(activity.stalls.begin(), activity.stalls.end(), activity.compute_cycles) ==
              activity.cycles);
        CHECK(std::int64_t(activity.macs) ==
              batch * graph::elements_of(layer.shape) * graph::terms_per_output(plan.graph, layer));
        CHECK((activity.cycles > 0 || layer.is<graph::Input, graph::Constant, graph::Reshape>()));
    }
}

/// Returns false if the board or its formats refuse the network.
bool compare_with_reference(int seed, bool in_floats) {
    test::Random random(seed);
    const test::ScratchFolder folder;
    const std::string text = test::random_network(random);
    std::vector<std::string> settings = test::random_board(random);
    if (!in_floats) std::ranges::copy(test::random_formats(random), std::back_inserter(settings));
    const runtime::RunOptions options{.network = folder.write("net.yaml", text),
                                      .quant = in_floats ? "float32" : "int8",
                                      .overrides = io::parse_overrides(settings),
                                      .batch = test::between(random, 1, 3),
                                      .inputs = {"random"},
                                      .samples = 5};
    INFO(fmt::format("seed {}, batch {}\n{}--set {}", seed, options.batch, text, fmt::join(settings, " --set ")));
    try {
        const runtime::Workload workload = runtime::load_workload(options);
        const auto schedule =
            runtime::compile(workload.declared, import::load_board("edge", options.overrides.board), options.batch);
        runtime::RunData data = runtime::open_data(workload, options);
        add_extremes(data, workload.network);
        std::vector<runtime::Sample> outputs;
        const auto [values, timing] =
            runtime::evaluate(workload, schedule, data, 1, [&](const auto& sample) { outputs.push_back(sample); });

        const auto has_floats = [](const graph::LayerPlan& layer) { return layer.output.format.is_float(); };
        const std::size_t edges = 1 + workload.network.outputs.size();
        const bool is_exact = std::size_t(std::ranges::count_if(values.plan.layers, has_floats)) == edges && !in_floats;
        REQUIRE(outputs.size() == 5);
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            const runtime::Sample inputs = data.inputs.samples.read(index);
            if (is_exact) CHECK((outputs[index] == reference::run_plan(values.plan, inputs)));
            if (in_floats)
                CHECK(std::ranges::equal(outputs[index], reference::run_float(workload.network, inputs), are_close));
        }
        check_accounts(timing, runtime::time_batch(workload.declared, schedule), values.plan, options.batch);
        return is_exact || in_floats;
    } catch (const io::InputError& error) {
        CHECK_THAT(error.what(), Mentions("smallest tile needs") || Mentions("bits"));
    } catch (const std::exception& fault) {
        FAIL_CHECK(fault.what());
    }
    return false;
}

}  // namespace

TEST_CASE("boards agree with the reference on random networks, in every format") {
    const bool in_floats = GENERATE(false, true);
    const auto [first, count] = test::seeds(in_floats ? 80 : 250);
    int compared = 0;
    for (int seed = first; seed < first + count; ++seed) compared += compare_with_reference(seed, in_floats) ? 1 : 0;
    CHECK(compared >= count * 2 / 3);
}
