#include "models/cost/cost_model.h"

#include <numeric>

#include "tests/support/catch.h"
#include "tests/support/commands.h"

namespace qboard::cost {
namespace {

using test::gemm;
using test::tile_of;

double energy_of(Component component, const isa::Operation& operation, const BoardConfig& config = {}) {
    Activity activity;
    const Cost cost = CostModel(config).price(operation, &activity);
    CHECK(cost.energy_pj == Approx(std::accumulate(activity.energy_pj.begin(), activity.energy_pj.end(), 0.0)));
    return activity.energy_pj[static_cast<int>(component)];
}

TEST_CASE("MAC energy follows the table") {
    CHECK(energy_of(Component::mac_array, gemm(10, 10, 10)) == Approx(230));
    CHECK(energy_of(Component::mac_array, gemm(10, 10, 10), {.technology = {.int8_mac_pj = 0.46}}) == Approx(460));
}

TEST_CASE("MAC energy follows the formats and the sum's width") {
    const auto pj = [](const numeric::Format& format, double bits) { return mac_pj({}, format, format, bits); };
    CHECK(pj(numeric::integer_format(4), 32) == Approx(0.05 + 0.03));
    CHECK(pj(numeric::integer_format(16), 64) == Approx(0.8 + 0.06));
    CHECK(pj(numeric::float32, 32) == Approx(3.7 + 0.9));
    // Van Baalen et al. put FP8 hardware 50% to 180% above int8.
    CHECK(pj(numeric::minifloat_format(8, 4), 48) / 0.23 == Approx(1.5).margin(0.1));
    CHECK(pj(numeric::minifloat_format(8, 5), 76) / 0.23 == Approx(2.8).margin(0.1));
}

TEST_CASE("memory energy passes through the table's sizes") {
    CHECK(sram_access_pj({}, 8) == Approx(10));
    CHECK(sram_access_pj({}, 16) == Approx(std::sqrt(10 * 20)));
    CHECK(sram_access_pj({}, 32) == Approx(20));
    CHECK(sram_access_pj({}, 1024) == Approx(100));
}

TEST_CASE("a product counts its operands at each level") {
    Activity activity;
    CostModel({}).price(gemm(10, 64, 96), &activity);
    CHECK(activity.macs == 10 * 64 * 96);
    CHECK(activity.peak_macs_per_cycle == 1024);
    CHECK(activity.scratchpad.read == std::array<std::uint64_t, 4>{3 * 640, 64 * 96, 0, 0});
    // Two folds of K write each sum twice, and read it back once.
    CHECK(activity.accumulator.written[3] == 2 * 960 * 4);
    CHECK(activity.accumulator.read[3] == 960 * 4);
}

TEST_CASE("a huge product counts exactly") {
    Activity activity;
    const Cost cost = CostModel({}).price(gemm(65536, 65536, 65536), &activity);
    CHECK(activity.macs == std::uint64_t{1} << 48);
    CHECK(cost.cycles == std::ldexp(1, 38) + 94);
}

TEST_CASE("a starved array runs at the scratchpad's pace") {
    const CostModel model({.scratchpad = {.banks = 1, .bank_bytes = 4}});
    CHECK(model.price(gemm(1000, 32, 32)).cycles == (32000 + 1024) / 4.0);
}

TEST_CASE("conversion follows the lanes, the ALUs and the pipeline") {
    const isa::Convert convert{.input = tile_of(0, 1000, numeric::float32),
                               .output = tile_of(4000, 1000),
                               .rows = 10,
                               .columns = 100,
                               .shifts_only = true};
    const Cost cost = CostModel({.quantizer = {.lanes = 16, .alus_per_lane = 4, .pipeline_stages = 3}}).price(convert);
    // The longest path has 20 operations.
    CHECK(cost.cycles == 63 * 5);
    CHECK(cost.latency == 3);
}

TEST_CASE("vector work is a step a lane a cycle") {
    const CostModel model({});
    const isa::WindowAxis halve{.inputs = 8, .outputs = 4, .taps = 2, .stride = 2};
    CHECK(model.price(isa::Pool{.rows = halve, .cols = halve, .channels = 16}).cycles == 1024 / 32.0);
    CHECK(model.price(isa::Binary{.elements = 640}).cycles == 20);
    CHECK(model.price(isa::Where{.elements = 640}).cycles == 20);
    CHECK(model.price(isa::Binary{.function = {numeric::BinaryKind::divide}, .elements = 640}).cycles == 80);
    // Three passes, and a reciprocal a row.
    CHECK(model.price(isa::RowOperation{.rows = 10, .columns = 64}).cycles == 3 * 20 + 10 * 4);
}

TEST_CASE("only an automatic format needs the fit and the search") {
    const CostModel model({});
    CHECK(model.price(isa::Inspect{.rows = 8, .columns = 100}).cycles == 100);
    CHECK(model.price(isa::Select{}).cycles == 16);
    CHECK(model.price(isa::Select{.request = {.is_automatic = true}}).cycles == 400 + 5 * 120 + 16);
}

TEST_CASE("area follows the circuits, and leakage the area") {
    const CostModel model({.clock_mhz = 500});
    const ByComponent area = model.area_mm2();
    // A multiplier, an adder, three operand registers and a sum.
    CHECK(area[static_cast<int>(Component::mac_array)] == Approx(1024 * (282 + 137 + 56 * 4.5) / 1e6));
    CHECK(area[static_cast<int>(Component::dram)] == 0);
    CHECK(model.leakage_pj_per_cycle() == Approx(std::accumulate(area.begin(), area.end(), 0.0) * 15 * 2));
    CHECK(CostModel({.accumulator = {.bits = 48}}).area_mm2()[0] > area[0]);
}

}  // namespace
}  // namespace qboard::cost
