#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "sim/runtime/evaluation.h"
#include "tests/sim/runtime/random_network.h"
#include "tests/sim/runtime/seeds.h"
#include "tests/sim/runtime/timed_network.h"
#include "tests/support/catch.h"

using namespace qboard;
using test::between;
using test::figure;
using test::one_of;

namespace {

/// One conv or dense named `x`, with about `size` pixels a side.
std::string random_layer(test::Random& random, std::int64_t size, std::int64_t channels) {
    if (between(random, 0, 2) == 0) {
        return fmt::format("input: {{shape: [{}, {}]}}\nlayers: [{{name: x, type: dense, outputs: {}}}]\n",
                           between(random, 1, size * size), between(random, 1, 4 * channels),
                           between(random, 1, 2 * channels));
    }
    const int kernel = one_of(random, {1, 3, 3, 5});
    const std::string filters =
        between(random, 0, 5) == 0 ? "groups: depthwise" : fmt::format("filters: {}", between(random, 1, channels));
    return fmt::format(
        "input: {{shape: [{}, {}, {}]}}\nlayers: [{{name: x, type: conv, {}, kernel: {}, padding: {}, stride: {}}}]\n",
        between(random, 1, channels), between(random, size / 2, size), between(random, size / 2, size), filters, kernel,
        kernel / 2, one_of(random, {1, 1, 2}));
}

std::vector<std::string> plausible_board(test::Random& random, int side) {
    return {fmt::format("board.mac_array.rows={}", side * one_of(random, {1, 2})),
            fmt::format("board.mac_array.cols={}", side * one_of(random, {1, 2})),
            fmt::format("board.mac_array.dataflow={}", one_of(random, {"ws", "ws", "os", "is"})),
            fmt::format("board.scratchpad.size_kib={}", side * side / 8 * one_of(random, {1, 2, 8})),
            fmt::format("board.accumulator.size_kib={}", side * side / 16 * one_of(random, {1, 4})),
            fmt::format("board.dram.channels={}", one_of(random, {1, 4}))};
}

/// Every even split of a loop, and every multiple of the array's smaller side.
std::set<std::int64_t> sizes_of(std::int64_t extent) {
    std::set<std::int64_t> sizes;
    for (std::int64_t count = 1; count <= extent; ++count)
        sizes.insert({(extent + count - 1) / count, std::min(4 * count, extent)});
    return sizes;
}

/// Simulates the layer under every pinned tile, but for those expected to take twice as long as `bound`.
double fewest_cycles(graph::Plan plan, graph::LayerId id, const cost::BoardConfig& board, double bound) {
    graph::Layer& layer = plan.graph.layers[id];
    const bool is_conv = layer.is<graph::Conv>();
    const graph::Shape& weights = layer.weights.shape();
    double fewest = HUGE_VAL;
    for (const std::int64_t rows : sizes_of(layer.shape[is_conv ? 1 : 0])) {
        for (const std::int64_t cols : sizes_of(is_conv ? layer.shape[2] : 1)) {
            for (const std::int64_t in_channels : sizes_of(weights[1])) {
                for (const std::int64_t out_channels : sizes_of(weights[0])) {
                    layer.tile = {rows, cols, in_channels, out_channels};
                    if (rows * cols * out_channels > board.accumulator.words()) continue;
                    try {
                        const compiler::Schedule schedule = runtime::compile(plan, board, 1);
                        if (schedule.layers[id].mapping.value().cycles > 1.5 * bound) continue;
                        fewest = std::min<double>(fewest,
                                                  runtime::Driver(schedule, board::Mode::timing).time(plan)[id].cycles);
                    } catch (const io::InputError&) {
                        continue;
                    }
                }
            }
        }
    }
    return fewest;
}

double prediction_error(const io::Node& layer, double cycles) {
    return std::abs(figure(layer.at("mapping"), "predicted_cycles") / cycles - 1);
}

}  // namespace

TEST_CASE("the mapper is within 2% of exhaustive search on small layers") {
    const auto [first, count] = test::seeds(5);
    double total = 0;
    for (int seed = first; seed < first + count; ++seed) {
        test::Random random(seed);
        const test::ScratchFolder folder;
        const std::string text = random_layer(random, 8, 20);
        const std::vector<std::string> settings = plausible_board(random, 4);
        INFO(fmt::format("seed {}\n{}--set {}", seed, text, fmt::join(settings, " --set ")));
        const double chosen = figure(test::row_named(test::timing_report(text, settings), "x"), "cycles");
        const graph::Plan plan =
            runtime::load_workload({.network = folder.write("net.yaml", text),
                                    .overrides = io::parse_overrides({"quant.activations.precise_outputs=false"})})
                .declared;
        const double best =
            fewest_cycles(plan, 2, import::load_board("edge", io::parse_overrides(settings).board), chosen);
        REQUIRE(std::isfinite(best));
        CHECK(chosen <= 1.02 * best);
        total += chosen / best - 1;
    }
    fmt::print("mapper against exhaustive search: {:+.2f}% (mean of {} layers)\n", 100 * total / count, count);
}

TEST_CASE("the mapper predicts cycles within 5% on average") {
    const auto [first, count] = test::seeds(100);
    double total = 0;
    for (int seed = first; seed < first + count; ++seed) {
        test::Random random(seed);
        const std::string text = random_layer(random, 56, 256);
        const io::Node layer = test::row_named(test::timing_report(text, plausible_board(random, 16)), "x");
        total += prediction_error(layer, figure(layer, "cycles"));
    }
    fmt::print("mapper's prediction: {:.2f}% (mean error on {} layers)\n", 100 * total / count, count);
    CHECK(total / count <= 0.05);
}

TEST_CASE("cycles and bytes respect their bounds, and parts sum to totals") {
    const auto [first, count] = test::seeds(60);
    for (int seed = first; seed < first + count; ++seed) {
        test::Random random(seed);
        const std::string text = random_layer(random, 40, 128);
        INFO(fmt::format("seed {}\n{}", seed, text));
        const io::Node report = test::timing_report(text, plausible_board(random, 16));
        const io::Node& array = report.at("config").at("board").at("mac_array");
        const io::Node layer = test::row_named(report, "x");
        double outputs = 1;
        for (const io::Node& size : layer.at("output_shape").as_list()) outputs *= size.as_real();
        CHECK(figure(layer, "compute_cycles") >= figure(layer, "macs") / figure(array, "rows") / figure(array, "cols"));
        CHECK(figure(layer, "cycles") >= (figure(layer, "dram_read_bytes") + figure(layer, "dram_write_bytes")) /
                                             figure(report, "peak_dram_bytes_per_cycle"));
        CHECK(figure(layer.at("bytes").at("dram").at("read"), "weights") >= figure(layer, "weight_bytes"));
        CHECK(figure(layer, "dram_write_bytes") == outputs);
        double cycles = 0;
        double energy = 0;
        for (const io::Node& row : report.at("layers").as_list()) {
            cycles += figure(row, "compute_cycles");
            for (const auto& [cause, stall] : row.at("stalls").as_map()) cycles += stall.as_real();
            for (const auto& [component, part] : row.at("energy_by_component_uj").as_map()) energy += part.as_real();
        }
        CHECK(cycles == figure(report, "cycles"));
        CHECK(energy == Approx(figure(report, "energy_uj")));
    }
}

TEST_CASE("more scratchpad or bandwidth never costs over 2% more cycles") {
    const auto [first, count] = test::seeds(40);
    for (int seed = first; seed < first + count; ++seed) {
        test::Random random(seed);
        const std::string network =
            seed % 4 == 3 ? one_of(random, {"fashion_cnn", "resnet18", "mobilenetv2"}) : random_layer(random, 40, 128);
        std::vector<std::string> settings = plausible_board(random, 16);
        const bool grows_memory = between(random, 0, 1) == 0;
        settings.emplace_back();
        double fewest = HUGE_VAL;
        for (int size = 1; size <= 16; size *= 2) {
            settings.back() = grows_memory ? fmt::format("board.scratchpad.size_kib={}", 16 * size * size)
                                           : fmt::format("board.dram.channels={}", size);
            INFO(fmt::format("seed {}\n{}\n--set {}", seed, network, fmt::join(settings, " --set ")));
            const double cycles = figure(test::timing_report(network, settings), "cycles");
            CHECK(cycles <= 1.02 * fewest);
            fewest = std::min(fewest, cycles);
        }
    }
}
