#include <bit>
#include <cmath>
#include <fstream>

#include "models/isa/channel_scales.h"
#include "models/numeric/convert.h"
#include "tests/models/isa/chip.h"
#include "tests/support/files.h"
#include "tests/support/levels.h"

// The commands of the quantization unit, the format controller and the vector unit, against the scalar arithmetic.
namespace qboard::isa {
namespace {

using namespace numeric;
using test::Chip;

/// Runs `body(format, chip, random)` for every format on every target.
template <class Body>
void for_each_format(Body body) {
    test::on_each_target([&] {
        std::mt19937_64 random(7);
        for (const Format& format : test::code_formats()) {
            INFO(name_of(format));
            Chip chip;
            body(format, chip, random);
        }
    });
}

Format any_format(std::mt19937_64& random) {
    static const auto formats = test::code_formats();
    return formats[random() % formats.size()];
}

double full_scale(const Format& format) { return static_cast<double>(largest_magnitude(format)); }

/// Near `ratio`, and half of the time a power of two, which makes ties.
Multiplier multiplier_near(double ratio, std::mt19937_64& random) {
    if (random() % 2 == 0) return multiplier_for(std::ldexp(1.0, std::ilogb(ratio)));
    return multiplier_for(ratio * std::uniform_real_distribution(0.5, 2.0)(random));
}

Clamp any_clamp(const Format& format, std::mt19937_64& random) {
    if (random() % 3 == 0) return {0, std::floor(full_scale(format) / 3)};
    return random() % 2 == 0 ? Clamp{} : Clamp{.lowest = 0};
}

Buffer store_scales(Chip& chip, SumType type, const std::vector<ChannelScale>& scales) {
    const std::size_t size = channel_scale_bytes(type);
    const Buffer buffer = chip.allocate(scales.size() * size);
    for (std::size_t i = 0; i < scales.size(); ++i)
        write_channel_scale(type, scales[i], {chip.at(buffer) + i * size, size});
    return buffer;
}

template <class Value>
void require_result(Chip& chip, const Result& result, const std::vector<Value>& values, Exceptions exceptions) {
    std::vector<ExactLevel> levels;
    for (const Value value : values) levels.push_back(scale_exactly(value, result.multiplier, result.clamp));
    chip.require_encodes(result.tile, levels, exceptions);
}

TEST_CASE("Requantize rounds sums of every type once") {
    for_each_format([](const Format& format, Chip& chip, std::mt19937_64& random) {
        for (const int bits : {6, 31, 50, 63, 95}) {
            const SumType type = sum_type_for(bits);
            const auto any_sum = [&] {
                return static_cast<Int128>(UInt128{random()} << 64 | random()) >> (128 - bits + random() % bits);
            };
            const auto columns = static_cast<std::uint32_t>(1 + random() % 40);
            std::vector<ChannelScale> scales(columns);
            for (auto& scale : scales)
                scale = {any_sum(), multiplier_near(std::ldexp(full_scale(format), 2 - bits), random)};
            const Requantize command{{{0, 5 * columns}, type},
                                     store_scales(chip, type, scales),
                                     any_clamp(format, random),
                                     chip.tile(format, 5, columns),
                                     5,
                                     columns};
            std::vector<ExactLevel> levels;
            for (std::size_t i = 0; i < 5 * columns; ++i) {
                const Int128 sum = any_sum();
                std::memcpy(&chip.memory().accumulator[i * sum_bytes(type)], &sum, sum_bytes(type));
                levels.push_back(
                    scale_exactly(sum + scales[i % columns].bias, scales[i % columns].multiplier, command.clamp));
            }
            chip.require_encodes(command.output, levels, execute(command, chip.memory()));
        }
    });
}

TEST_CASE("Sums nearer to a tie than binary32 can tell round as exact arithmetic does") {
    for_each_format([](const Format& format, Chip& chip, std::mt19937_64& random) {
        if (format.bits > 8 || format.is_block_scaled()) return;
        constexpr std::uint32_t rows = 40;
        constexpr std::uint32_t columns = 19;
        // A bias that cancels most of its sum leaves an estimate fewer good bits.
        for (const auto& [step, bias] :
             {std::pair{3e6, 0}, {3e6, 1 << 29}, {700.0, -(1 << 30)}, {700.0, 1 << 18}, {700.0, -(1 << 23)}}) {
            std::vector<ChannelScale> scales(columns);
            for (auto& scale : scales) scale = {bias, multiplier_near(1 / step, random)};
            const Requantize command{{{0, rows * columns}},
                                     store_scales(chip, SumType::int32, scales),
                                     any_clamp(format, random),
                                     chip.tile(format, rows, columns),
                                     rows,
                                     columns};
            std::vector<ExactLevel> levels;
            for (std::size_t i = 0; i < rows * columns; ++i) {
                const Multiplier multiplier = scales[i % columns].multiplier;
                // Most lie far from a tie, so that one doubtful level must be enough to redo its vector.
                const double level =
                    static_cast<int>(random() % 400) - 135 + (random() % 16 == 0 ? 0.5 * (random() % 2) : 0.1);
                const std::int64_t total =
                    std::llround(level / ratio_of(multiplier)) + static_cast<int>(random() % 3) - 1;
                const auto sum = static_cast<std::int32_t>(total - bias);
                std::memcpy(&chip.memory().accumulator[i * sizeof sum], &sum, sizeof sum);
                levels.push_back(scale_exactly(Int128{sum} + bias, multiplier, command.clamp));
            }
            chip.require_encodes(command.output, levels, execute(command, chip.memory()));
        }
    });
}

TEST_CASE("A product one part in 2^61 from a tie is no tie") {
    // (2^30 + 1)(2^30 - 1) is just under 2^60, and (2^20 + 1)(2^40 - 2^20 + 1) just over. Binary64 holds neither.
    test::on_each_target([] {
        for (const Rounding rounding : {Rounding::half_away, Rounding::half_even}) {
            Chip chip;
            const std::vector<std::int64_t> sums{(1 << 30) + 1, (1LL << 40) - (1 << 20) + 1, -(1 << 30) - 1,
                                                 -(1LL << 40) + (1 << 20) - 1};
            std::memcpy(chip.memory().accumulator.data(), sums.data(), 32);
            const Buffer scales =
                store_scales(chip, SumType::int64, {{0, {(1 << 30) - 1, 61}}, {0, {(1 << 20) + 1, 61}}});
            const Operand output = chip.tile({.rounding = rounding}, 2, 2);
            execute(Requantize{{{0, 4}, SumType::int64}, scales, {}, output, 2, 2}, chip.memory());
            CHECK(test::get_bits(chip.at(output.codes), 0, 32) == 0xFF000100);
        }
    });
}

template <class Float>
void check_conversion(const Format& format, Chip& chip, std::mt19937_64& random, double magnitude) {
    using Limits = std::numeric_limits<Float>;
    std::vector<Float> values{0, Float{-0.0}, Limits::quiet_NaN(), Limits::denorm_min(), -Limits::min()};
    while (values.size() < 35 * 3 - 3) {
        values.push_back(static_cast<Float>(
            std::ldexp(static_cast<int>(random() % 257) - 128, -7 - static_cast<int>(random() % 6)) * magnitude));
    }
    values.insert(values.end(), {Limits::infinity(), -Limits::infinity(), Limits::max()});
    std::vector<ChannelScale> scales(3);
    for (auto& scale : scales)
        scale.multiplier = multiplier_near(std::min(full_scale(format) / magnitude, 1e300), random);
    const Convert command{.input = {chip.store(values), sizeof(Float) == 4 ? float32 : float64},
                          .output = chip.tile(format, 1, 35, 3),
                          .rows = 35,
                          .columns = 3,
                          .scales = store_scales(chip, SumType::int32, scales)};
    std::vector<ExactLevel> levels;
    for (std::size_t i = 0; i < values.size(); ++i) levels.push_back(exact_level(values[i], scales[i % 3].multiplier));
    const Exceptions exceptions = execute(command, chip.memory());
    chip.require_encodes(command.output, levels, exceptions);
    REQUIRE(exceptions.invalid == 1);
    if (format.is_block_scaled()) return;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto code = test::get_bits(chip.at(command.output.codes), i * format.bits, format.bits);
        if (code != from_float(format, values[i], scales[i % 3].multiplier).code) FAIL(values[i]);
    }
}

TEST_CASE("Convert takes any float to any format") {
    for_each_format([](Format format, Chip& chip, std::mt19937_64& random) {
        for (const double magnitude : {1.0, 0.3, 0x1p-135, 0x1p120})
            check_conversion<float>(format, chip, random, magnitude);
        for (const double magnitude : {1.0, 0.3, 0x1p-1040, 0x1p1000})
            check_conversion<double>(format, chip, random, magnitude);
    });
}

TEST_CASE("Convert gives MX blocks the scales of the OCP rule over all of E8M0") {
    // E4M3's largest exponent is 8, so a block's scale is 2^(floor(log2 max) - 8), stored with a bias of 127.
    Format format = test::format_named("mxfp8");
    format.block_shift_limit = 254;
    std::vector<float> values(97);
    values[0] = 500;
    values[1] = -1;
    values[32] = 0x1.8p127F;
    values[64] = 0x1p-130F;
    Chip chip;
    const Convert command{
        {chip.store(values), float32}, chip.tile(format, 1, 97), 1, 97, multiplier_for(0x1p127 / natural_step(format))};
    CHECK(execute(command, chip.memory()).saturated == 1);
    CHECK(test::get_bits(chip.at(command.output.shifts), 0, 32) == (127 | 246 << 8));
    const std::byte* codes = chip.at(command.output.codes);
    CHECK(test::get_bits(codes, 0, 16) == 0xB87E);      // 448 and -1
    CHECK(test::get_bits(codes + 32, 0, 8) == 0x7C);    // 384
    CHECK(test::get_bits(codes + 64, 0, 8) == 4 << 3);  // 1/8
}

TEST_CASE("Convert and the shift-only algorithm pass the exact conversion vectors", "[shared]") {
    const auto path = test::shared_path("data/float_to_fixed.csv");
    if (!path) return;
    test::on_each_target([&] {
        std::ifstream file(*path);
        std::string line;
        std::getline(file, line);
        Chip chip;
        int rows = 0;
        for (; std::getline(file, line); ++rows) {
            INFO(line);
            int source_bits = 0, width = 0, fraction_bits = 0, saturated = 0;
            unsigned long long bits = 0;
            long long expected = 0;
            REQUIRE(std::sscanf(line.c_str(), "f%d,%llx,%d,%d,%lld,%d", &source_bits, &bits, &width, &fraction_bits,
                                &expected, &saturated) == 6);
            const Format format = integer_format(width);
            const Encoded scalar =
                source_bits == 32
                    ? float_to_fixed(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), width, fraction_bits)
                    : float_to_fixed(std::bit_cast<double>(bits), width, fraction_bits);
            REQUIRE(level_of(format, scalar.code) == expected);
            REQUIRE(scalar.saturated == (saturated == 1));
            const Convert command{.input = {chip.store(std::vector{bits}), source_bits == 32 ? float32 : float64},
                                  .output = chip.tile(format, 1, 1),
                                  .multiplier = multiplier_for(std::ldexp(1.0, fraction_bits))};
            const Exceptions exceptions = execute(command, chip.memory());
            REQUIRE(test::get_bits(chip.at(command.output.codes), 0, width) == scalar.code);
            REQUIRE(exceptions.saturated == (scalar.saturated ? 1 : 0));
            REQUIRE(exceptions.invalid == (scalar.invalid ? 1 : 0));
        }
        CHECK(rows == 604);
    });
}

TEST_CASE("Convert takes codes to floats and to other codes") {
    for_each_format([](const Format& format, Chip& chip, std::mt19937_64& random) {
        const Operand input = chip.tile(format, 2, 37, 3);
        const auto levels = chip.randomize(input, 222, random);
        for (const double step : {0.013, 1e-44, 1e36}) {
            const Convert command{input, chip.tile(float32, 1, 222), 1, 222, multiplier_for(step)};
            execute(command, chip.memory());
            std::vector<std::uint32_t> expected;
            for (const std::int64_t level : levels)
                expected.push_back(std::bit_cast<std::uint32_t>(to_float(level, command.multiplier)));
            REQUIRE(std::memcmp(chip.at(command.output.codes), expected.data(), 4 * 222) == 0);
        }
        const Format other = any_format(random);
        const Result result{chip.tile(other, 3, 74), multiplier_near(full_scale(other) / full_scale(format), random)};
        require_result(chip, result, levels,
                       execute(Convert{input, result.tile, 1, 222, result.multiplier}, chip.memory()));
    });
}

TEST_CASE("Floats become levels as they do one at a time") {
    for_each_format([](const Format& format, Chip& /*chip*/, std::mt19937_64& random) {
        std::vector<float> values(1061);
        for (float& value : values) value = std::normal_distribution<float>()(random);
        const Multiplier inverse_step = multiplier_for(full_scale(format) / 3);
        std::vector<std::int64_t> expected;
        std::uint64_t saturated = 0;
        for (std::size_t first = 0; first < values.size(); first += block_size) {
            std::vector<ExactLevel> exact;
            for (std::size_t i = first; i < std::min(first + block_size, values.size()); ++i)
                exact.push_back(exact_level(values[i], inverse_step));
            std::vector<Code> codes(exact.size());
            const EncodedBlock block = encode_block(format, exact, codes);
            for (const Code code : codes) expected.push_back(level_of(format, code) << block.shift);
            saturated += block.saturated;
        }
        std::vector<std::int64_t> levels(values.size());
        REQUIRE(levels_from_floats(format, values, inverse_step, levels) == saturated);
        REQUIRE(levels == expected);
    });
}

TEST_CASE("Unary and Binary follow their scalar functions") {
    for_each_format([](const Format& format, Chip& chip, std::mt19937_64& random) {
        constexpr std::uint32_t size = 77;
        const Format other = any_format(random);
        const Operand left = chip.tile(format, 1, size);
        const Operand right = chip.tile(other, 7, 11);
        const auto a = chip.randomize(left, size, random);
        const auto b = chip.randomize(right, size, random);
        const double left_step = 4 / full_scale(format);
        const double right_step = 3 / full_scale(other);

        Result result{chip.tile(other, 1, size), multiplier_for(left_step / right_step), any_clamp(other, random)};
        require_result(chip, result, a, execute(Unary{left, {}, {}, result, size}, chip.memory()));

        const ScaledTable table = tabulate({UnaryKind::gelu}, format, left_step, other, right_step);
        std::vector<std::int64_t> entries;
        for (const std::int64_t level : a) entries.push_back(look_up(table.entries, format, level));
        result.multiplier = table.multiplier;
        require_result(chip, result, entries,
                       execute(Unary{left, {UnaryKind::gelu}, chip.store(table.entries), result, size}, chip.memory()));

        for (int kind = 0; kind <= static_cast<int>(BinaryKind::less_equal); ++kind) {
            const ScaledBinary scaled = scale_binary(static_cast<BinaryKind>(kind), left_step, right_step, left_step);
            std::vector<Int128> values;
            for (std::size_t i = 0; i < size; ++i) values.push_back(apply(scaled.function, a[i], b[i]));
            result = {chip.tile(format, 1, size), scaled.multiplier, any_clamp(format, random)};
            require_result(chip, result, values,
                           execute(Binary{left, right, scaled.function, result, size}, chip.memory()));
        }
    });
}

TEST_CASE("Pool skips what lies outside its tile, and joins the parts of a window") {
    for_each_format([](const Format& format, Chip& chip, std::mt19937_64& random) {
        for (const bool takes_maximum : {false, true}) {
            Pool pool{chip.tile(format, 2 * 5 * 4, 3), takes_maximum, 2, {5, 3, 3, 2, 1, 1}, {4, 4, 2, 1, 2, 1}, 3};
            pool.result = {chip.tile(format, 2 * 3 * 4, 3), multiplier_for(takes_maximum ? 1 : 1.0 / 6)};
            pool.partials = {5, 72};
            std::vector<Int128> totals(72, takes_maximum ? INT64_MIN : 0);
            for (int part = 0; part < 3; ++part) {
                const auto levels = chip.randomize(pool.input, 120, random);
                for (int i = 0; i < 72 * 6; ++i) {
                    const int output = i / 6;
                    const int y = output / 12 % 3 * 2 + i % 6 / 2 - 1;
                    const int x = output / 3 % 4 + i % 2 * 2 - 1;
                    if (y < 0 || y >= 5 || x < 0 || x >= 4) continue;
                    const Int128 level = levels[((output / 36 * 5 + y) * 4 + x) * 3 + output % 3];
                    totals[output] = takes_maximum ? std::max(totals[output], level) : totals[output] + level;
                }
                if (part == 0) require_result(chip, pool.result, totals, execute(pool, chip.memory()));
                Pool piece = pool;
                piece.is_first = part == 0;
                piece.is_last = part == 2;
                const Exceptions exceptions = execute(piece, chip.memory());
                if (piece.is_last) require_result(chip, pool.result, totals, exceptions);
            }
        }
    });
}

TEST_CASE("A row gives the same codes whole and in parts") {
    for_each_format([](const Format& format, Chip& chip, std::mt19937_64& random) {
        for (const RowKind kind : {RowKind::softmax, RowKind::log_softmax, RowKind::layer_norm, RowKind::rms_norm}) {
            std::vector<float> gains(64);
            for (float& gain : gains) gain = std::normal_distribution<float>()(random);
            const ScaledRow row =
                scale_row(kind, 64, 1e-5, gains, gains, false, 5 / full_scale(format), 4 / full_scale(format));
            const Operand input = chip.tile(format, 2, 64);
            auto levels = chip.randomize(input, 128, random);
            for (const auto part : {std::span(levels).first(64), std::span(levels).last(64)}) {
                RowTotals totals;
                for (int pass = 0; pass < gathering_passes(kind); ++pass)
                    gather_row(row.function, pass, row.parameters, part, totals);
                finish_row(row.function, row.parameters, totals, part);
            }
            RowTotals totals;
            const RowOperation whole{
                input, row.function, chip.store(row.parameters), {chip.tile(format, 2, 64), row.multiplier}, 2, 64};
            require_result(chip, whole.result, levels, execute(whole, chip.memory(), totals));

            for (int pass = 0; pass <= gathering_passes(kind); ++pass) {
                for (std::uint32_t half = 0; half < 2; ++half) {
                    RowOperation part{input,
                                      row.function,
                                      whole.parameters,
                                      {chip.tile(format, 1, 32), row.multiplier},
                                      1,
                                      32,
                                      static_cast<std::int8_t>(pass),
                                      half == 0};
                    part.input.codes.address += half * 4 * format.bits;
                    part.input.shifts.address += half;
                    part.input.block_axis = 32;
                    if (is_norm(kind)) part.parameters.address += half * 32 * 8;
                    const Exceptions exceptions = execute(part, chip.memory(), totals);
                    if (pass < gathering_passes(kind)) continue;
                    require_result(chip, part.result, std::vector(&levels[32 * half], &levels[32 * half + 32]),
                                   exceptions);
                }
            }
        }
    });
}

TEST_CASE("Float tiles are scaled, then biased, then clamped") {
    Chip chip;
    using Floats = std::vector<float>;
    const Floats values{1, -2, 3, 40};
    const Operand input{chip.store(values), float32};
    const Result result{chip.tile(float32, 1, 4), multiplier_for(0.5), {-0.75, 6}};

    std::memcpy(chip.memory().accumulator.data(), values.data(), 16);
    const Buffer scales =
        store_scales(chip, SumType::float32, {{0, multiplier_for(2), -0.25F}, {0, multiplier_for(0.5), 0.5F}});
    execute(Requantize{{{0, 4}, SumType::float32}, scales, result.clamp, result.tile, 2, 2}, chip.memory());
    CHECK(chip.floats(result.tile) == Floats{1.75, -0.5, 5.75, 6});

    execute(Unary{input, {UnaryKind::leaky_relu, 0.25}, {}, result, 4}, chip.memory());
    CHECK(chip.floats(result.tile) == Floats{0.5, -0.25, 1.5, 6});
    execute(Binary{input, input, {BinaryKind::add, 3, 1}, result, 4}, chip.memory());
    CHECK(chip.floats(result.tile) == Floats{2, -0.75, 6, 6});
    execute(Pool{.input = input, .rows = {4, 4, 2}, .result = result}, chip.memory());
    CHECK(chip.floats(result.tile) == Floats{-0.5, 0.5, 6, 6});
    RowTotals totals;
    execute(RowOperation{input, {RowKind::softmax, 2}, {}, result, 2, 2}, chip.memory(), totals);
    CHECK(chip.floats(result.tile)[0] == Approx(0.5 / (1 + std::exp(-3.0))));
    CHECK(chip.floats(result.tile)[3] == 0.5);
}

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

TEST_CASE("Element commands that do not fit their buffers are faults") {
    Chip chip;
    const Operand tile = chip.tile({}, 1, 8);
    const Result small{chip.tile({}, 1, 7)};
    RowTotals totals;
    CHECK_THROWS_AS(execute(Convert{tile, small.tile, 1, 8}, chip.memory()), Fault);
    CHECK_THROWS_AS(execute(Requantize{{{0, 8}}, chip.allocate(79), {}, tile, 1, 8}, chip.memory()), Fault);
    CHECK_THROWS_AS(execute(Unary{tile, {UnaryKind::exp}, chip.allocate(1023), {tile}, 8}, chip.memory()), Fault);
    CHECK_THROWS_AS(execute(Binary{tile, small.tile, {}, {tile}, 8}, chip.memory()), Fault);
    CHECK_THROWS_AS(execute(Pool{.input = tile, .channels = 8, .is_last = false, .partials = {0, 7}}, chip.memory()),
                    Fault);
    CHECK_THROWS_AS(
        execute(RowOperation{tile, {RowKind::layer_norm, 8}, chip.allocate(63), {tile}, 1, 8}, chip.memory(), totals),
        Fault);
}

}  // namespace
}  // namespace qboard::isa
