#include "models/board/scoreboard.h"

#include "tests/support/catch.h"
#include "tests/support/commands.h"

namespace qboard::board {
namespace {

using namespace test;

constexpr isa::Queue loader = isa::first_dma_queue;
constexpr isa::Queue storer = loader + 2;

TEST_CASE("a queue is full at its depth, and frees a place when a command finishes") {
    Scoreboard scoreboard({.command_processor = {.queue_depth = 3}});
    for (int round = 0; round < 10; ++round) {
        int pushed = 0;
        for (; !scoreboard.is_full(loader); ++pushed) scoreboard.push(command(load(0, 0, 8), loader), 0);
        CHECK(pushed == (round == 0 ? 3 : 1));
        CHECK(scoreboard.start(loader).sequence == static_cast<std::uint64_t>(round));
        CHECK(scoreboard.is_full(loader));
        scoreboard.finish(loader);
    }
}

TEST_CASE("a holdup is followed to the unit that is busy") {
    Scoreboard scoreboard({});
    scoreboard.push(command(store(0, 0, 16), storer), 0);
    scoreboard.push(command(load(0, 0, 16), loader, 0, {{storer, 1}}), 0);
    scoreboard.push(command(gemm(4, 4, 4), isa::mac_queue, 0, {{loader, 1}}), 0);
    CHECK(scoreboard.holdup(isa::mac_queue) == cost::Stall::issue);
    scoreboard.start(storer);
    CHECK(scoreboard.holdup(isa::mac_queue) == cost::Stall::dram_write);
    scoreboard.finish(storer);
    scoreboard.start(loader);
    CHECK(scoreboard.blocker(isa::mac_queue) == loader);
    CHECK(scoreboard.holdup(isa::mac_queue) == cost::Stall::dram_read);
}

TEST_CASE("a command may not pass an earlier one that it conflicts with") {
    const auto start_second = [](const isa::Transfer& first, const isa::Transfer& second) {
        Scoreboard scoreboard({});
        scoreboard.push(command(first, loader), 0);
        scoreboard.push(command(second, storer), 0);
        scoreboard.start(storer);
    };
    CHECK_THROWS_WITH(start_second(load(0, 0, 16), store(0, 15, 16)), Mentions("reads scratchpad byte 15"));
    CHECK_THROWS_WITH(start_second(store(0, 0, 16), load(0, 8, 16)), Mentions("has read it"));
    CHECK_THROWS_WITH(start_second(load(0, 0, 16), load(0, 8, 16)), Mentions("has written it"));
    CHECK_NOTHROW(start_second(load(0, 0, 16), store(0, 16, 16)));
    CHECK_NOTHROW(start_second(store(0, 0, 16), store(0, 0, 16)));

    isa::Transfer to_home = store(100, 0, 16);
    to_home.space = isa::Space::scratchpad;
    CHECK_NOTHROW(start_second(to_home, to_home));
    CHECK_THROWS_WITH(start_second(to_home, store(0, 100, 4)), Mentions("hazard"));
}

TEST_CASE("commands stay inside the memories and on their own unit") {
    Scoreboard scoreboard({.scratchpad = {.size_kib = 1}, .accumulator = {.size_kib = 0.25}});
    CHECK_NOTHROW(scoreboard.push(command(load(0, 1000, 24), loader), 0));
    CHECK_THROWS_WITH(scoreboard.push(command(load(0, 1000, 25), loader), 0), Mentions("scratchpad byte 1024"));
    CHECK_THROWS_WITH(scoreboard.push(command(load(0, UINT32_MAX, 2), loader), 0), Mentions("outside"));
    CHECK_THROWS_WITH(scoreboard.push(command(gemm(5, 1, 13), isa::mac_queue), 0), Mentions("accumulator word 64"));
    CHECK_THROWS_WITH(scoreboard.check_queue(command(gemm(1, 1, 1), loader)), Mentions("is for the MAC array"));
    CHECK_THROWS_WITH(scoreboard.check_queue(command(load(0, 0, 1), loader + 3)), Mentions("no DMA channel 3"));
}

}  // namespace
}  // namespace qboard::board
