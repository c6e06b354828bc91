// More hardware, or more freedom for the compiler, must not make a network slower.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tests/sim/compiler/random_vision_network.h"
#include "tests/sim/runtime/seeds.h"
#include "tests/sim/runtime/timed_network.h"
#include "tests/support/catch.h"

using namespace qboard;
using test::one_of;

TEST_CASE("more never costs over 2% on networks of 20 layers") {
    const auto [first, count] = test::seeds(12);
    for (int seed = first; seed < first + count; ++seed) {
        test::Random random(seed);
        const std::string network = test::random_vision_network(random, 20, one_of(random, {32, 64, 96}), 16);
        const std::string board = one_of(random, {"edge", "camera", "tiny", "server"});
        const int kib = one_of(random, {64, 128, 256, 512, 1024});
        const std::vector<std::string> usual{"board.mac_array.dataflow=auto", "quant.io=codes",
                                             fmt::format("board.scratchpad.size_kib={}", kib)};
        const auto cycles = [&](const std::string& change, std::int64_t batch = 1) {
            std::vector<std::string> settings = usual;
            if (!change.empty()) settings.push_back(change);
            return test::figure(test::timing_report(network, settings, board, batch), "cycles");
        };
        INFO(fmt::format("seed {}\n{}--board {} --set {}", seed, network, board, fmt::join(usual, " --set ")));
        const double plain = cycles("");
        for (const std::string& less : {fmt::format("board.scratchpad.size_kib={}", kib / 2),
                                        {"board.dma.channels=2"},
                                        {"board.mapper.fuse=false"},
                                        {"board.mac_array.dataflow=ws"}}) {
            CAPTURE(less);
            CHECK(plain <= 1.02 * cycles(less));
        }
        CHECK(cycles("board.dma.channels=4") <= 1.02 * plain);
        CHECK(cycles("", 3) <= 1.02 * 3 * plain);
    }
}
