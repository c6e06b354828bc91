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
        REQUIRE(AccessPattern::at_home(strided_load(64, run, stride)).blocks(64) == Approx(counted));
    }
}

TEST_CASE("the DRAM keeps its own clock") {
    CHECK(price(load(0, 0, 65536), {.clock_mhz = 500}).cycles == Approx(price(load(0, 0, 65536)).cycles / 2));
}

TEST_CASE("outstanding requests over latency cap a channel") {
    const Cost cost = price(load(0, 0, 65536), {.dma = {.request_bytes = 64, .outstanding_requests = 2}});
    CHECK(cost.cycles == 1024 * 64 / 2.0);
    CHECK(cost.dram_cycles == price(load(0, 0, 65536)).dram_cycles);
}

TEST_CASE("a channel stands still for each page, and each line of a tensor too large for the cache") {
    BoardConfig config = test::plain_board();
    config.dma.page_cycles = 100;
    config.cache = {.size_kib = 1024, .miss_cycles = 30};
    isa::Transfer rows = strided_load(10, 64, 8192);
    rows.reuse_bytes = 1 << 20;
    CHECK(price(rows, config).cycles == 640 + 10 * 100);
    ++rows.reuse_bytes;
    CHECK(price(rows, config).cycles == 640 + 10 * 100 + 10 * 30);
    CHECK(price(load(0, 0, 8192), config).cycles == 8192 + 2 * 100);
}

TEST_CASE("a narrow bus bounds a transfer") {
    CHECK(price(load(0, 0, 65536), {.interconnect = {.bytes_per_cycle = 4}}).cycles == 16384);
}

TEST_CASE("ideal memory takes no time, and a flat rate ignores strides") {
    BoardConfig config;
    config.dram.part.ideal = true;
    const Cost ideal = price(strided_load(100, 3, 999), config);
    CHECK(ideal.cycles + ideal.latency == 0);
    CHECK(ideal.energy_pj > 0);
    CHECK(price(strided_load(100, 3, 999), test::plain_board()).cycles == 300);
}

TEST_CASE("a tile stride that returns to one bank serializes") {
    const BoardConfig config{.scratchpad = {.banks = 8, .bank_bytes = 16}};
    isa::Transfer scatter{.tile = {0, 65536}};
    isa::add_dimension(scatter, {256, 128, 16});
    isa::add_dimension(scatter, {16, 1, 1});
    CHECK(price(scatter, config).scratchpad_cycles == 256);
    scatter.dimensions[0].tile_stride = 144;
    CHECK(price(scatter, config).scratchpad_cycles == 32);
}

TEST_CASE("padding and repeats are written but not read") {
    isa::Transfer padded{.fills = true, .tile = {0, 36}, .tile_offset = 7};
    isa::add_dimension(padded, {4, 6, 4});
    isa::add_dimension(padded, {4, 1, 1});
    isa::Transfer repeated{.role = isa::Role::weights, .tile = {0, 80}};
    isa::add_dimension(repeated, {8, 1, 1});
    isa::add_dimension(repeated, {10, 8, 0});
    Activity activity;
    CostModel({}).price(padded, &activity);
    CostModel({}).price(repeated, &activity);
    CHECK(activity.dram.read == std::array<std::uint64_t, 4>{16, 8, 0, 0});
    CHECK(activity.scratchpad.written == std::array<std::uint64_t, 4>{36, 80, 0, 0});
}

TEST_CASE("an on-chip copy uses the scratchpad alone") {
    isa::Transfer copy = load(8192, 0, 4096);
    copy.space = isa::Space::scratchpad;
    Activity activity;
    const Cost cost = CostModel({.scratchpad = {.banks = 4}}).price(copy, &activity);
    CHECK(cost.cycles == 2 * 4096 / 64.0);
    CHECK(cost.latency + cost.dram_cycles + cost.bus_cycles == 0);
    CHECK(activity.dram.read[0] == 0);
}

}  // namespace
}  // namespace qboard::cost
