#include "sim/quant/calibrate/steps.h"

#include "models/numeric/instruction_set.h"

#include <algorithm>
#include <cmath>

#include "models/numeric/convert.h"
#include "sim/quant/calibrate/distribution.h"
#include "sim/quant/calibrate/weighted_sums.h"
#include "sim/reference/products.h"
#include "tests/sim/quant/fixtures.h"

namespace qboard::quant {
namespace {

numeric::Format format_named(std::string_view name) { return numeric::parse_format(name)->format; }

double rounded_exactly(const numeric::Format& format, float value, double step) {
    const numeric::Code code = numeric::from_float(format, value, numeric::multiplier_for(1 / step)).code;
    return static_cast<double>(numeric::level_of(format, code)) * step;
}

double squared_error(const numeric::Format& format, const Floats& values, double step) {
    double total = 0;
    for (const float value : values) total += std::pow(rounded_exactly(format, value, step) - value, 2);
    return total;
}

/// Limits the kernels to one of this processor's instruction sets while it lives.
struct OneTarget {
    explicit OneTarget(numeric::InstructionSet set) { numeric::instruction_set() = set; }
    ~OneTarget() { numeric::instruction_set() = numeric::supported_instruction_sets().back(); }
};

TEST_CASE("vector rounding equals the board's, ties and saturation included") {
    const OneTarget target(GENERATE(from_range(numeric::supported_instruction_sets())));
    Floats values;
    for (int i = -1100; i <= 1100; ++i) values.push_back(static_cast<float>(i * std::abs(i)) / 16);
    for (const char* name : {"int4", "int16", "e3m4", "e0m5", "e5m2", "fp8_e4m3", "fp4_e2m1"}) {
        for (const float scale : {1.0F, 0x1p-140F}) {
            Floats scaled = values;
            for (float& value : scaled) value *= scale;
            const numeric::Format format = format_named(name);
            const double step = 0.5 * scale;
            Floats rounded(scaled.size());
            round_to_grid({format, step}, scaled, rounded);
            Floats expected;
            for (const float value : scaled)
                expected.push_back(static_cast<float>(rounded_exactly(format, value, step)));
            CHECK(rounded == expected);
            CHECK(rounding_error({format, step}, scaled, {}).total / squared_error(format, scaled, step) ==
                  Approx(1).epsilon(1e-4));
        }
    }
}

TEST_CASE("ranges, sums and comparisons") {
    const OneTarget target(GENERATE(from_range(numeric::supported_instruction_sets())));
    Floats values(37, 1);
    values[36] = -3;
    CHECK(range_of(values).lowest == -3);
    CHECK(range_of(values).highest == 1);
    CHECK(sum_of(values) == 33);
    for (const float bad : {NAN, INFINITY}) CHECK_FALSE(range_of(Floats{1, bad, 2}).is_finite);
    Comparison comparison;
    comparison.add(Floats{3, 4}, Floats{4, 3});
    CHECK(comparison.cosine() == Approx(24.0 / 25));
    CHECK(comparison.sqnr_db() == Approx(10 * std::log10(12.5)));
}

TEST_CASE("calibration's convolution equals the reference's") {
    const OneTarget target(GENERATE(from_range(numeric::supported_instruction_sets())));
    for (const char* keys :
         {"filters: 9, kernel: 1", "filters: 20, kernel: 3, padding: 1",
          "filters: 6, kernel: 3, groups: 6, stride: 2, padding: same",
          "filters: 4, kernel: [2, 5], groups: 2, stride: [3, 4], dilation: [3, 2], padding: [4, 0, 1, 3]",
          "filters: 8, kernel: 1, stride: 3, padding: 2", "filters: 3, kernel: [8, 10]",
          "filters: 2, kernel: 3, dilation: 900, padding: 900"}) {
        const graph::Graph graph =
            network(std::string("{input: {shape: [2, 6, 8, 10]}, layers: [{type: conv, ") + keys + "}]}");
        const graph::Layer& layer = graph.layers[1];
        // Whole numbers make both exact.
        Floats input = gaussian(960, 1);
        Floats weights = gaussian(graph::elements_of(layer.weights.shape()), 2);
        for (Floats* values : {&input, &weights}) {
            for (float& value : *values) value = std::round(value * 8);
        }
        WeightedSums products(graph, layer);
        products.set_input(input);
        Floats sums;
        products.multiply(weights, sums);
        CHECK(sums == reference::multiply<float>(graph, layer, input, weights));
    }
}

TEST_CASE("least error picks the best of 41 clipping points, from values or from a histogram") {
    const numeric::Format format = format_named(GENERATE("int3", "int6", "e2m3"));
    const Floats values = gaussian(20'000, 3);
    const double widest = range_of(values).peak() / static_cast<double>(numeric::highest_level(format));
    double least = HUGE_VAL;
    for (int i = 0; i <= 40; ++i) least = std::min(least, squared_error(format, values, widest * (0.2 + 0.02 * i)));
    CHECK(squared_error(format, values, least_error_step(format, values_of(values))) == Approx(least));

    // The peak grows from part to part, so the bins merge.
    Floats rising = values;
    std::ranges::sort(rising, {}, [](float value) { return std::abs(value); });
    Distribution distribution;
    for (std::size_t first = 0; first < rising.size(); first += 1000)
        distribution.add(FloatView(rising).subspan(first, 1000));
    const Points points = distribution.points();
    const double step = least_error_step(format, {points.values, points.counts, distribution.range()});
    CHECK(squared_error(format, rising, step) ==
          Approx(squared_error(format, rising, least_error_step(format, values_of(rising)))).epsilon(0.01));
    CHECK(distribution.root_mean_square() == Approx(1).epsilon(0.02));
}

TEST_CASE("fraction lengths follow their policy") {
    const numeric::Format int4 = format_named("int4");
    // At f = 2 each 0.125 errs by 0.125. At f = 3 they are exact, and the 1 saturates to 0.875, as much as one of them.
    const Floats values{1, 0.125, 0.125};
    CHECK(fraction_length(int4, values_of(values), FractionPolicy::no_overflow) == 2);
    CHECK(fraction_length(int4, values_of(values), FractionPolicy::least_error) == 3);
    CHECK(fraction_length(int4, values_of(Floats{1, 0.125}), FractionPolicy::least_error) == 2);
    CHECK(fraction_length(int4, values_of(Floats{-1}), FractionPolicy::no_overflow) == 3);
    CHECK(fraction_length(int4, values_of(Floats{1e-40F}), FractionPolicy::least_error) == 64);
    CHECK_FALSE(fraction_length(int4, values_of(Floats{0, 0}), FractionPolicy::least_error));
}

TEST_CASE("fraction lengths combine with ties to the smaller") {
    const numeric::Format int8 = format_named("int8");
    CHECK(combine_fraction_lengths(int8, {9, 2, 9, 2, 5, 1}, Combination::mode) == 2);
    CHECK(combine_fraction_lengths(int8, {9, 3, 4, 1}, Combination::median) == 3);
    CHECK(combine_fraction_lengths(int8, {3, 4}, Combination::mean) == 3);
    CHECK(combine_fraction_lengths(int8, {-3, -4}, Combination::mean) == -4);
    CHECK(combine_fraction_lengths(int8, {3, 4, 4}, Combination::mean) == 4);
    // Ranges of 1, 1, 1 and 64 have the mean 16.75, though their exponents have the mean 1.5.
    CHECK(combine_fraction_lengths(int8, {7, 7, 7, 1}, Combination::mean) == 3);
    CHECK(combine_fraction_lengths(int8, {}, Combination::median) == 7);
}

}  // namespace
}  // namespace qboard::quant
