#include <algorithm>
#include <cmath>

#include "models/dma/datapath.h"
#include "models/isa/footprint.h"
#include "tests/models/chip.h"

namespace qboard::isa {
namespace {

using test::Chip;

TEST_CASE("Loops are sorted, merged and dropped") {
    Transfer transfer;
    add_dimension(transfer, {4, 1, 1});
    add_dimension(transfer, {1, 9, 9});
    add_dimension(transfer, {5, 12, 12});
    REQUIRE(transfer.rank == 2);
    CHECK(transfer.dimensions[0].count == 5);
    add_dimension(transfer, {3, 4, 4});
    REQUIRE(transfer.rank == 1);
    CHECK(transfer.dimensions[0].count == 60);

    for (std::uint32_t i = 1; i < max_dimensions; ++i) add_dimension(transfer, {2, 100 * i + 1, 1001 * i});
    CHECK_THROWS_AS(add_dimension(transfer, {2, 7, 77777}), Fault);

    Transfer indexed{.indices = {0, 4}, .index_limit = 10};
    add_dimension(indexed, {1, 8, 8});
    add_dimension(indexed, {8, 1, 1});
    CHECK(indexed.rank == 2);
    CHECK(home_range(indexed).size == 80);
}

TEST_CASE("The home range covers part bytes") {
    Transfer transfer{.element_bits = 3, .home_bit = 86};
    add_dimension(transfer, {5, 1, 1});
    add_dimension(transfer, {7, 5, 0});
    add_dimension(transfer, {2, 35, 10});
    CHECK(home_range(transfer).address == 10);
    CHECK(home_range(transfer).size == 7);  // bits 86 to 130
    add_dimension(transfer, {0, 70, 100});
    CHECK(home_range(transfer).size == 0);
}

TEST_CASE("Transfers move their elements' bits and no others") {
    std::mt19937_64 random(5);
    const auto from = [&](std::initializer_list<std::uint32_t> choices) {
        return choices.begin()[random() % choices.size()];
    };
    for (int trial = 0; trial < 600; ++trial) {
        const bool loads = trial % 2 == 0;
        const int bits = static_cast<int>(from({2, 3, 4, 6, 7, 8, 8, 8, 13, 16, 32, 64}));
        const std::array counts{from({1, 2, 9}), from({1, 3}), from({1, 2, 3, 5, 8, 17, 40, 70})};
        const std::uint32_t gap = from({0, 0, 1, 4});
        const std::array<std::uint32_t, 3> home_strides{(counts[2] + gap) * counts[1],
                                                        loads && trial % 7 == 0 ? 0 : counts[2] + gap, 1};
        std::array<std::uint32_t, 3> tile_strides{counts[2] * counts[1] + from({0, 2}), counts[2], 1};
        if (trial % 5 == 0) tile_strides = {1, counts[0], counts[0] * counts[1]};

        Chip chip;
        Transfer transfer{.direction = loads ? Direction::load : Direction::store,
                          .element_bits = static_cast<std::uint8_t>(bits),
                          .fills = loads && trial % 3 == 0,
                          .fill_code = from({0, 1, 3}),
                          .home_bit = 800 + from({0, 0, 1, 3}) * bits,
                          .tile_offset = from({0, 0, 1, 8})};
        const std::uint32_t tile_elements = transfer.tile_offset + counts[0] * (counts[1] * counts[2] + 2);
        transfer.tile = chip.allocate(packed_bytes(tile_elements, bits));
        for (const int i : {1, 2, 0}) add_dimension(transfer, {counts[i], tile_strides[i], home_strides[i]});
        std::vector<std::byte> home(home_range(transfer).size);
        const std::span tile(chip.at(transfer.tile), transfer.tile.size);
        for (const auto bytes : {std::span(home), tile})
            std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });

        std::vector expected_home = home;
        std::vector expected_tile(tile.begin(), tile.end());
        for (std::size_t bit = 0; transfer.fills && bit < 8 * tile.size(); ++bit) {
            test::put_bits(expected_tile.data(), bit, 1, std::uint64_t{transfer.fill_code} >> (bit % bits));
        }
        for (std::uint32_t i = 0; i < counts[0] * counts[1] * counts[2]; ++i) {
            const std::array place{i / counts[2] / counts[1], i / counts[2] % counts[1], i % counts[2]};
            std::uint64_t home_bit = transfer.home_bit % 8;
            std::uint64_t tile_bit = transfer.tile_offset * bits;
            for (int axis = 0; axis < 3; ++axis) {
                home_bit += place[axis] * home_strides[axis] * bits;
                tile_bit += place[axis] * tile_strides[axis] * bits;
            }
            if (loads)
                test::put_bits(expected_tile.data(), tile_bit, bits, test::get_bits(home.data(), home_bit, bits));
            if (!loads)
                test::put_bits(expected_home.data(), home_bit, bits, test::get_bits(tile.data(), tile_bit, bits));
        }
        execute(transfer, chip.memory(), home);
        INFO("trial " << trial);
        REQUIRE(std::ranges::equal(home, expected_home));
        REQUIRE(std::ranges::equal(tile, expected_tile));
        REQUIRE(chip.edges_are_untouched(transfer.tile));
    }
}

TEST_CASE("Indices pick rows, and one outside the table is a fault") {
    std::array table{std::byte{0x21}, std::byte{0x43}, std::byte{0x65}, std::byte{0x87}, std::byte{0x09}};
    const auto gather = [&](const std::vector<float>& indices) {
        Chip chip;
        Transfer transfer{
            .element_bits = 4, .tile = chip.allocate(3), .indices = chip.store(indices), .index_limit = 3};
        add_dimension(transfer, {2, 3, 3});
        add_dimension(transfer, {3, 1, 1});
        execute(transfer, chip.memory(), table);
        return test::get_bits(chip.at(transfer.tile), 0, 24);
    };
    CHECK(gather({1, 0}) == 0x321654);
    CHECK(gather({-3, -1}) == 0x987321);
    for (const float index : {3.0F, -4.0F, 0.5F, NAN, INFINITY}) CHECK_THROWS_AS(gather({0, index}), IndexFault);
}

TEST_CASE("A transfer that overruns either side is a fault") {
    Chip chip;
    std::vector<std::byte> home(8);
    Transfer transfer{.tile = chip.allocate(8)};
    add_dimension(transfer, {8, 1, 1});
    CHECK_THROWS_WITH(execute(transfer, chip.memory(), std::span(home).first(7)), Mentions("home"));
    transfer.tile_offset = 1;
    CHECK_THROWS_WITH(execute(transfer, chip.memory(), home), Mentions("needs 9"));
}

/// Each access as r or w, upper case in the accumulator, and its address.
std::string accesses_of(const Operation& operation) {
    std::string text;
    for (const Access& access : Footprint(operation)) {
        text += (access.memory == Memory::accumulator ? "RW" : "rw")[access.writes ? 1 : 0];
        text += std::to_string(access.buffer.address) + (access.is_home ? "h" : "");
    }
    return text;
}

TEST_CASE("Footprints list what a command reads and writes") {
    const auto blocks = [](std::uint32_t address) {
        return Operand{.codes = {address, 1}, .shifts = {address + 1, 1}};
    };
    CHECK(accesses_of(Binary{blocks(1), blocks(3), {}, {blocks(5)}}) == "r1r2r3r4w5w6");
    CHECK(accesses_of(Multiply{{{1, 1}}, {{2, 1}}, {{3, 1}}}) == "r1r2W3");
    CHECK(accesses_of(Requantize{{{1, 1}}, {2, 1}, {}, {{3, 1}}}) == "R1r2w3");
    CHECK(accesses_of(Transfer{.tile = {1, 1}, .indices = {2, 4}}) == "w1r2");
    CHECK(accesses_of(Transfer{
              .direction = Direction::store, .space = Space::scratchpad, .home_bit = 72, .tile = {1, 1}}) == "r1w9h");
    CHECK(accesses_of(Pool{.input = {{1, 1}}, .is_last = false, .partials = {2, 1}, .result = {{{3, 1}}}}) == "r1W2");
    CHECK(accesses_of(Pool{.input = {{1, 1}}, .is_first = false, .partials = {2, 1}, .result = {{{3, 1}}}}) ==
          "r1R2w3");
    CHECK(accesses_of(RowOperation{.input = {{1, 1}}, .result = {{{3, 1}}}, .pass = 1}) == "r1");
    CHECK(accesses_of(RowOperation{.input = {{1, 1}}, .result = {{{3, 1}}}, .pass = 2}) == "r1w3");
    CHECK(accesses_of(EndLayer{}).empty());
}

}  // namespace
}  // namespace qboard::isa
