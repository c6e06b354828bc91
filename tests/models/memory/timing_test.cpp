#include <random>

#include "models/cost/cost_model.h"
#include "tests/support/catch.h"
#include "tests/support/commands.h"

namespace qboard::cost {
namespace {

using test::load;
using test::strided_load;

/// On the default board a DRAM clock is 0.625 cycles, spread over four channels and stretched by refresh.
constexpr double shared_clock = 0.625 / 4 / (1 - 448.0 / 6246);

Cost price(const isa::Transfer& transfer, const BoardConfig& config = {}) { return CostModel(config).price(transfer); }

TEST_CASE("a long read streams bursts between refreshes") {
    const Cost cost = price(load(0, 0, 65536));
    CHECK(cost.cycles == Approx(2048 * 8 * shared_clock));
    CHECK(cost.dram_cycles == cost.cycles);
    CHECK(cost.bus_cycles == 2048);
    // Precharge, activate and CAS are 86 clocks, and the bus adds 10 cycles.
    CHECK(cost.latency == 64);
    CHECK(CostModel({}).peak_dram_bytes_per_cycle() == Approx(25.6));
}

TEST_CASE("writes pay for turning the bus round") {
    CHECK(price(test::store(0, 0, 65536)).cycles == Approx(2048 * (8 + (16 + 28) / 64.0) * shared_clock));
}

TEST_CASE("short runs cost whole bursts but count as payload") {
    Activity activity;
    const Cost cost = CostModel({}).price(strided_load(1000, 4, 64), &activity);
    CHECK(cost.dram_cycles == Approx(1000 * 8 * shared_clock));
    CHECK(activity.dram.read[0] == 4000);
    CHECK(activity.energy_pj[static_cast<int>(Component::dram)] == Approx(32000 * 162.5));
}

TEST_CASE("runs in different rows wait for activations") {
    CHECK(price(strided_load(1000, 32, 65536)).dram_cycles == Approx(1000 * 16 * shared_clock));
}

TEST_CASE("blocks average what counting them at every offset gives") {
    std::mt19937 random(2);
    for (int trial = 0; trial < 200; ++trial) {
        const std::uint32_t run = random() % 200 + 1;
        // An odd stride starts 64 runs at every offset once.
        const std::uint64_t stride = (run + 1 + random() % 100) | 1;
        std::uint64_t counted = 0;
        for (std::uint64_t start = 0; start < 64 * stride; start += stride)
            counted += (start + run - 1) / 64 - start / 64 + 1;
        REQUIRE(pattern_at_home(strided_load(64, run, stride)).blocks(64) == Approx(counted));
    }
}

TEST_CASE("the DRAM keeps its own clock") {
    CHECK(price(load(0, 0, 65536), {.clock_mhz = 500}).cycles == Approx(price(load(0, 0, 65536)).cycles / 2));
}

TEST_CASE("ideal memory takes no time, and a flat rate ignores strides") {
    BoardConfig config;
    config.dram.part.ideal = true;
    const Cost ideal = price(strided_load(100, 3, 999), config);
    CHECK(ideal.cycles + ideal.latency == 0);
    CHECK(ideal.energy_pj > 0);
    CHECK(price(strided_load(100, 3, 999), test::plain_board()).cycles == 300);
}

TEST_CASE("the DRAM's pins carry whole bursts") {
    Activity activity;
    CostModel({}).price(strided_load(1000, 4, 64), &activity);
    CHECK(activity.dram_bus_bytes == 1000 * 32);
}

TEST_CASE("flash has a rate, a latency, an energy and counters of its own, even beside ideal DRAM") {
    isa::Transfer weights = load(0, 0, 1000);
    weights.space = isa::Space::flash;
    weights.role = isa::Role::weights;
    CHECK_THROWS_WITH(price(weights), Mentions("no flash"));

    BoardConfig board{.flash = FlashConfig{.bytes_per_cycle = 0.5, .latency_cycles = 30, .pj_per_byte = 7}};
    board.dram.part.ideal = GENERATE(false, true);
    Activity activity;
    const Cost cost = CostModel(board).price(weights, &activity);
    CHECK(cost.cycles == 2000);
    CHECK(cost.flash_cycles == 2000);
    CHECK(cost.dram_cycles == 0);
    CHECK(cost.latency == 30 + 10);
    CHECK(activity.flash.read[static_cast<int>(isa::Role::weights)] == 1000);
    CHECK(activity.dram_bus_bytes == 0);
    CHECK(activity.energy_pj[static_cast<int>(Component::flash)] == 7000);
}

TEST_CASE("without DRAM, the host's memory is only the interconnect away") {
    BoardConfig board;
    board.dram.part.absent = true;
    CHECK(board.dram.bytes() == 0);
    Activity activity;
    const Cost cost = CostModel(board).price(load(0, 0, 8000), &activity);
    CHECK(cost.cycles == 1000);
    CHECK(cost.latency == 10);
    CHECK(activity.dram.read[0] + activity.dram_bus_bytes == 0);
    CHECK(activity.energy_pj[static_cast<int>(Component::dram)] == 0);
}

}  // namespace
}  // namespace qboard::cost
