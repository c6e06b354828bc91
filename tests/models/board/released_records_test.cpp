#include <algorithm>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "models/board/simulation.h"
#include "models/isa/encoding.h"
#include "tests/support/catch.h"
#include "tests/support/commands.h"
#include "tests/support/files.h"

namespace qboard::board {
namespace {

std::string released(const std::string& name) {
    std::ifstream file(test::source_path("tests/releases/version1/commands/" + name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

TEST_CASE("version 1 records do to memory what they did on the released board") {
    const std::string network = GENERATE("cnn", "attention");
    const std::string records = released(network + ".records.bin");
    std::vector<isa::Command> commands;
    for (std::size_t offset = 0; offset < records.size(); offset += sizeof(isa::Record)) {
        isa::Record record;
        std::memcpy(record.data(), records.data() + offset, sizeof record);
        if (const auto command = isa::decode(record)) commands.push_back(*command);
    }
    REQUIRE(commands.size() + 1 == records.size() / sizeof(isa::Record));

    const std::string before = released(network + ".before.bin");
    const std::string after = released(network + ".after.bin");
    REQUIRE(before != after);
    Simulation simulation(cost::BoardConfig{}, Mode::values, before.size());
    simulation.write(0, std::as_bytes(std::span(before)));
    simulation.run(test::program_of(commands));
    CHECK(std::ranges::equal(simulation.dram(0, after.size()), std::as_bytes(std::span(after))));
}

}  // namespace
}  // namespace qboard::board
