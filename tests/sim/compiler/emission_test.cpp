#include "sim/compiler/emission/dependencies.h"
#include "sim/compiler/layout/transfers.h"
#include "tests/sim/compiler/schedules.h"
#include "tests/support/catch.h"

using namespace qboard;
using test::figure;

TEST_CASE("a command waits for the last one of each queue whose bytes it shares, and no other") {
    compiler::Dependencies dependencies(cost::BoardConfig{});
    constexpr isa::Queue loads = isa::first_dma_queue;
    constexpr isa::Queue stores = isa::first_dma_queue + 2;
    const auto move = [&](isa::Queue queue, std::uint64_t home, std::uint32_t tile) {
        const isa::Direction direction = queue == stores ? isa::Direction::store : isa::Direction::load;
        return dependencies.add(
            queue, compiler::transfer_of_bytes(isa::Space::dram, home, {tile, 64}, isa::Role::input, direction), {});
    };
    move(loads, 0, 0);
    move(loads, 64, 64);
    // It reads the first tile, though a later load is under way.
    CHECK(move(stores, 1000, 0)[loads] == 1);
    // These touch neither the stored tile nor its home; its home; and its tile, which is known to be free by then.
    CHECK(move(loads, 128, 128)[stores] == 0);
    CHECK(move(loads, 1032, 192)[stores] == 1);
    CHECK(move(loads, 0, 0)[stores] == 0);
}

TEST_CASE("weights load behind the compute of layers far ahead of them") {
    // The convolutions compute for about 230,000 cycles, and the last layer's megabyte takes 131,072 to load.
    const std::string network = R"(
input: {shape: [32, 80, 80]}
layers:
  - {type: conv, filters: 64, kernel: 3, padding: 1}
  - {type: conv, filters: 32, kernel: 3, padding: 1}
  - {type: avgpool, kernel: 20, stride: 20}
  - {type: flatten}
  - {name: last, type: dense, outputs: 2048}
)";
    const auto cycles = [&](const std::string& setting) {
        const io::Node report =
            test::timing_report(network, {"quant.io=codes", "board.scratchpad.size_kib=2048",
                                          "board.dram.bytes_per_cycle=8", "board.mapper.cascade=false", setting});
        return figure(test::row_named(report, "last"), "cycles");
    };
    CHECK(cycles("board.mapper.prefetch=false") >= 131072);
    // What is left is the array's time: 1,024 folds of 32 cycles.
    CHECK(cycles("board.mapper.prefetch=true") < 1.25 * 32768);
}
