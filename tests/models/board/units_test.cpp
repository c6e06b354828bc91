#include <cstring>

#include "models/board/simulation.h"
#include "models/common/views.h"
#include "models/quantization_unit/channel_scales.h"
#include "tests/support/catch.h"
#include "tests/support/commands.h"

namespace qboard::board {
namespace {

using namespace test;
using Bytes = std::vector<std::int8_t>;

/// Loads the first KiB of DRAM to the same addresses, runs commands one after another, and stores it back.
class Bench {
public:
    template <class T>
    void put(std::uint32_t address, const std::vector<T>& values) {
        const std::size_t size = values.size() * sizeof(T);
        std::memcpy(simulation.dram(address, size).data(), values.data(), size);
    }

    Bytes get(std::uint32_t address, std::size_t size) {
        Bytes bytes(size);
        std::memcpy(bytes.data(), simulation.dram(address, size).data(), size);
        return bytes;
    }

    cost::Activity run(std::vector<isa::Command> commands) {
        commands.insert(commands.begin(), command(load(0, 0, 1024), isa::first_dma_queue));
        commands.push_back(command(store(0, 0, 1024), isa::first_dma_queue));
        isa::Tokens pushed{};
        for (isa::Command& next : commands) {
            next.waits_for = pushed;
            ++pushed[next.queue];
        }
        return simulation.run(program_of(commands)).at(0);
    }

    Simulation simulation{{}, Mode::values, 1024};
};

TEST_CASE_METHOD(Bench, "the MAC array's sums leave through the quantization unit") {
    put(0, Bytes{1, 2, 3, 100});
    const std::uint32_t record = isa::channel_scale_bytes(isa::SumType::int32);
    for (const std::uint32_t address : {100U, 100 + record}) {
        isa::write_channel_scale(isa::SumType::int32, {}, simulation.dram(address, record));
    }
    const isa::Multiply product = gemm(2, 1, 2);
    const isa::Requantize drain{
        .sums = product.sums, .scales = {100, 2 * record}, .output = tile_of(200, 4), .rows = 2, .columns = 2};
    CHECK(run({command(product, isa::mac_queue), command(drain, isa::quantizer_queue)}).saturated == 1);
    CHECK(get(200, 4) == Bytes{3, 100, 6, 127});
}

TEST_CASE_METHOD(Bench, "the controller's choice sets the quantization unit's step, in later programs too") {
    put(0, std::vector{0.5F, -3.0F, 1.25F});
    const isa::Operand floats = tile_of(0, 3, numeric::float32);
    const isa::Convert convert{.input = floats, .output = tile_of(100, 3), .columns = 3, .table_entry = 7};
    CHECK_THROWS_WITH(run({command(convert, isa::quantizer_queue)}), Mentions("entry 7"));
    run({command(isa::Inspect{.input = floats, .columns = 3}, isa::controller_queue),
         command(isa::Select{{.power_of_two_step = true}, 7}, isa::controller_queue)});
    CHECK(simulation.selection(7).step == 1.0 / 32);
    run({command(convert, isa::quantizer_queue)});
    CHECK(get(100, 3) == Bytes{16, -96, 40});
}

TEST_CASE_METHOD(Bench, "the vector unit adds and pools") {
    put(0, Bytes{1, -2, 3, 4, 10, 20, 30, -40});
    const isa::Binary add{.left = tile_of(0, 4), .right = tile_of(4, 4), .result = {tile_of(100, 4)}, .elements = 4};
    const isa::Pool pool{.input = tile_of(100, 4),
                         .takes_maximum = true,
                         .rows = {.inputs = 4, .outputs = 2, .taps = 2, .stride = 2},
                         .result = {tile_of(104, 2)}};
    run({command(add, isa::vector_queue), command(pool, isa::vector_queue)});
    CHECK(get(100, 6) == Bytes{11, 18, 33, -36, 18, 33});
}

TEST_CASE_METHOD(Bench, "a DMA channel pads a tile from a home on chip") {
    put(8, Bytes{1, 2, 3});
    isa::Transfer padded = load(8, 100, 3);
    padded.space = isa::Space::scratchpad;
    padded.fills = true;
    padded.fill_code = 9;
    padded.tile.size = 5;
    padded.tile_offset = 1;
    CHECK(run({command(padded, isa::first_dma_queue + 1)}).dram.read[0] == 1024);
    CHECK(get(100, 5) == Bytes{9, 1, 2, 3, 9});
}

TEST_CASE_METHOD(Bench, "an index outside its table keeps its own type of fault") {
    put(0, std::vector{1.0F, 4.0F});
    isa::Transfer gather{
        .rank = 2, .tile = {100, 4}, .dimensions = {{{2, 2, 2}, {2, 1, 1}}}, .indices = {0, 8}, .index_limit = 4};
    CHECK_THROWS_AS(run({command(gather, isa::first_dma_queue)}), isa::IndexFault);
}

}  // namespace
}  // namespace qboard::board
