#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "models/board/simulation.h"
#include "sim/import/board.h"
#include "sim/runtime/compile.h"
#include "sim/runtime/evaluation.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace qboard;

namespace {

TEST_CASE("every element that a run converts passes through the quantization unit's integer lanes") {
    const std::string format = GENERATE("int8", "int16", "Q32.16", "e3m4", "fp8_e5m2", "mxfp4");
    INFO(format);
    const test::ScratchFolder folder;
    const runtime::RunOptions options{.network = folder.write("net.yaml", R"(
input: {shape: [3, 9, 9]}
weights: random
layers:
  - {type: conv, filters: 5, kernel: 3, activation: relu}
  - {type: conv, filters: 7, kernel: 3}
)"),
                                      .overrides = io::parse_overrides(std::vector{
                                          "quant.weights.format=" + format, "quant.activations.format=" + format}),
                                      .inputs = {"random"},
                                      .samples = 1};
    const runtime::Workload workload = runtime::load_workload(options);
    const runtime::RunData data = runtime::open_data(workload, options);
    const compiler::Schedule schedule = runtime::compile(workload.declared, import::load_board("edge"), 1);
    board::Simulation simulation(schedule.board(), board::Mode::values, schedule.dram_bytes);
    runtime::Driver driver(schedule, simulation);
    const graph::Plan plan = quant::calibrate(workload.declared, workload.settings, data.calibration,
                                              {.selections = driver.survey(workload.declared)});

    // The lanes count for themselves, as each vector leaves them.
    driver.load(plan);
    constexpr std::uint64_t weights = 5 * 3 * 9 + 7 * 5 * 9;
    CHECK(simulation.rounded_elements(isa::quantizer_queue) == weights);

    // The input, each layer's sums, and the output again wherever it was codes before it became floats.
    std::uint64_t converted = 0;
    for (const graph::Layer& layer : plan.graph.layers) {
        if (layer.is<graph::Convert, graph::Conv>()) converted += graph::elements_of(layer.shape);
    }
    REQUIRE(converted >= 3 * 81 + 5 * 49 + 7 * 25);
    runtime::Sample input = data.inputs.samples.read(0);
    driver.infer(plan, {&input, 1});
    CHECK(simulation.rounded_elements(isa::quantizer_queue) == weights + converted);
}

}  // namespace
