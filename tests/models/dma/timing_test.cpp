#include "models/cost/cost_model.h"
#include "tests/support/catch.h"
#include "tests/support/commands.h"

namespace qboard::cost {
namespace {

using test::load;
using test::strided_load;

Cost price(const isa::Transfer& transfer, const BoardConfig& config = {}) { return CostModel(config).price(transfer); }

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
