#include "sim/compiler/memory/free_ranges.h"
#include "tests/sim/compiler/schedules.h"
#include "tests/support/catch.h"

using namespace qboard;
using test::figure;
using test::timing_report;

TEST_CASE("free ranges split when taken, and join when given back") {
    compiler::FreeRanges free(100);
    free.take({10, 20});
    free.take({60, 10});
    free.take({25, 10});
    REQUIRE(free.ranges().size() == 3);
    CHECK((free.ranges()[1].address == 35 && free.ranges()[1].size == 25));
    free.give_back({60, 10});
    CHECK((free.largest().address == 35 && free.largest().size == 65));
    free.give_back({10, 25});
    CHECK(free.largest().size == 100);
}

TEST_CASE("MobileNetV2 runs from flash in 320 KiB, without DRAM") {
    const io::Node report = timing_report("mobilenetv2", {"quant.io=codes", "board.scratchpad.size_kib=320"}, "mcu");
    CHECK(test::dram_bytes(report) == 0);
    CHECK(figure(report, "flash_read_bytes") >= figure(report, "weight_bytes"));
    // The input alone takes 224 x 224 x 3 bytes.
    CHECK(figure(report, "peak_scratchpad_bytes") > 150528);
    CHECK(figure(report, "peak_scratchpad_bytes") <= 320 * 1024);
    CHECK(figure(report, "cycles") <= 5.5e6);
}

TEST_CASE("what does not fit a memory is refused with the bytes that it needs") {
    // 1,024 x 2,048 weights, and a record of 10 bytes for each output.
    const std::string dense = "input: {shape: [1024]}\nlayers: [{type: dense, outputs: 2048}]";
    CHECK_THROWS_WITH(timing_report(dense, {"board.flash.size_kib=2048"}, "mcu"),
                      Mentions("need 2117632 bytes of flash"));
    CHECK_THROWS_WITH(timing_report("mobilenetv2", {"board.scratchpad.size_kib=128"}, "mcu"),
                      Mentions("bytes of scratchpad") && Mentions("no DRAM"));
    CHECK_THROWS_WITH(timing_report(dense, {"board.dram.part=none"}), Mentions("neither DRAM nor flash"));

    std::string large = "input: {shape: [60000]}\nlayers:\n";
    for (int layer = 0; layer < 10; ++layer) large += "  - {type: dense, outputs: 60000}\n";
    CHECK_THROWS_WITH(timing_report(large), Mentions("does not fit") && Mentions("needs 3600"));
}

TEST_CASE("kept weights are loaded once, as far as they fit") {
    const auto weights_read = [](const io::Node& report) {
        double bytes = 0;
        for (const io::Node& row : report.at("layers").as_list())
            bytes += figure(row.at("bytes").at("dram").at("read"), "weights");
        return bytes;
    };
    const io::Node usual = timing_report("fashion_cnn");
    const io::Node kept = timing_report("fashion_cnn", {"board.mapper.keep_weights=true"});
    CHECK(weights_read(usual) >= figure(usual, "weight_bytes"));
    CHECK(weights_read(kept) == 0);
    CHECK(figure(kept, "load_cycles") > figure(usual, "load_cycles"));

    // Half of this megabyte can stay, less the room for tiles.
    const io::Node part = timing_report("input: {shape: [1024]}\nlayers: [{type: dense, outputs: 1024}]",
                                        {"board.mapper.keep_weights=true", "board.scratchpad.size_kib=512"});
    CHECK(weights_read(part) >= 512 * 1024);
    CHECK(weights_read(part) <= 640 * 1024);
}
