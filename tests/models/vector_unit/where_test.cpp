#include <cmath>
#include <vector>

#include "models/vector_unit/datapath.h"
#include "tests/models/chip.h"

namespace qboard::isa {
namespace {

using namespace numeric;
using test::Chip;
using Floats = std::vector<float>;

constexpr Format floats{.kind = FormatKind::float32, .bits = 32};

TEST_CASE("Where scales each code by the multiplier of its own tile") {
    std::mt19937_64 random(3);
    const std::vector<Format> formats = test::code_formats();
    for (const Format& format : formats) {
        INFO(name_of(format));
        constexpr std::uint32_t size = 77;
        Chip chip;
        const Where where{chip.tile(integer_format(2), 1, size),
                          chip.tile(format, 1, size),
                          chip.tile(formats[random() % formats.size()], 7, 11),
                          size,
                          {chip.tile(format, 1, size), multiplier_for(0.7)},
                          multiplier_for(0.25)};
        const auto truths = chip.randomize(where.condition, size, random);
        const auto chosen = chip.randomize(where.chosen, size, random);
        const auto others = chip.randomize(where.other, size, random);
        std::vector<ExactLevel> expected(size);
        for (std::size_t i = 0; i < size; ++i) {
            expected[i] = truths[i] != 0 ? scale_exactly(chosen[i], where.result.multiplier)
                                         : scale_exactly(others[i], where.other_multiplier);
        }
        chip.require_encodes(where.result.tile, expected, execute(where, chip.memory()));
    }
}

TEST_CASE("Where and comparisons treat NaN and infinity as IEEE 754 does") {
    Chip chip;
    const Operand left{chip.store(Floats{NAN, INFINITY, -INFINITY, 1}), floats};
    const Operand right{chip.store(Floats{NAN, INFINITY, 5, NAN}), floats};
    const Result result{chip.tile(floats, 1, 4)};
    const auto compared = [&](BinaryKind kind) {
        execute(Binary{left, right, {kind}, result, 4}, chip.memory());
        return chip.floats(result.tile);
    };
    CHECK(compared(BinaryKind::equal) == Floats{0, 1, 0, 0});
    CHECK(compared(BinaryKind::less) == Floats{0, 0, 1, 0});
    CHECK(compared(BinaryKind::less_equal) == Floats{0, 1, 1, 0});
    CHECK(std::isnan(compared(BinaryKind::maximum)[3]));

    const Operand truths{chip.store(Floats{0, 1, 1, 1}), floats};
    execute(Where{truths, left, {chip.store(Floats{7, NAN, NAN, NAN}), floats}, 4, result}, chip.memory());
    CHECK(chip.floats(result.tile) == Floats{7, INFINITY, -INFINITY, 1});
}

}  // namespace
}  // namespace qboard::isa
