#include "models/format_controller/datapath.h"
#include "tests/models/elements.h"

namespace qboard::isa {
namespace {

TEST_CASE("The controller normalizes a channel alike whole and in parts, and starts afresh") {
    Chip chip;
    const Operand first{chip.store<float>({1, -8}), float32};
    const Operand second{chip.store<float>({2, 4}), float32};
    ControllerState whole;
    execute(Inspect{{chip.store<float>({1, -8, 2, 4}), float32}, 1, 4, Inspect::Mode::normalize_rows}, chip.memory(),
            whole);
    ControllerState parts{.peak = 100};
    execute(Inspect{first, 1, 2, Inspect::Mode::start_peak}, chip.memory(), parts);
    execute(Inspect{second, 1, 2, Inspect::Mode::raise_peak}, chip.memory(), parts);
    for (const Operand& part : {first, second})
        execute(Inspect{part, 1, 2, Inspect::Mode::normalize_by_peak}, chip.memory(), parts);
    for (const ControllerState* state : {&whole, &parts}) {
        CHECK(state->statistics.lowest == -1);
        CHECK(state->statistics.highest == 0.5);
        for (const int exponent : {124, 125, 126, 127}) CHECK(state->statistics.bins[exponent].sum == 2048);
    }
    CHECK(execute(Select{}, whole).step == 1.0 / 127);
    execute(Inspect{{chip.store<double>({254, 3}), float64}, 1, 2}, chip.memory(), whole);
    CHECK(whole.statistics.elements == 2);
    CHECK(execute(Select{}, whole).step == 2);
}

TEST_CASE("The controller chooses in 4 to 8 bits, and refuses other widths before and when it runs") {
    Chip chip;
    const int bits = GENERATE(3, 4, 8, 9);
    const Select command{.request = {.format = numeric::integer_format(bits), .is_automatic = true}};
    ControllerState state;
    execute(Inspect{{chip.store<float>({1, -8, 2, 4}), float32}, 1, 4}, chip.memory(), state);
    if (bits == 4 || bits == 8) {
        CHECK_NOTHROW(check_sizes(command, chip.memory()));
        CHECK(execute(command, state).format.bits == bits);
    } else {
        CHECK_THROWS_AS(check_sizes(command, chip.memory()), Fault);
        CHECK_THROWS_AS(execute(command, state), Fault);
    }
}

}  // namespace
}  // namespace qboard::isa
