#include "sim/runtime/float64_inputs.h"

#include <fmt/core.h>

#include <cmath>
#include <random>
#include <vector>

#include "sim/graph/integers.h"
#include "sim/io/text.h"
#include "sim/reference/interpreter.h"

namespace qboard::runtime {
namespace {

constexpr std::int64_t trials = 16;
/// Of an output's size. A network that magnifies nothing gives about 1e-7.
constexpr double largest_change = 1e-3;

/// Whether any value moved. One past 2^24 moves even if it is exact, since the constants near it may not be.
bool move_rounded(std::span<float> values, std::span<const double> exact, std::mt19937& random) {
    bool has_moved = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!std::isfinite(exact[i]) || (values[i] == exact[i] && std::abs(exact[i]) < graph::exact_integer_limit))
            continue;
        values[i] = std::nextafter(values[i], random() % 2 == 0 ? HUGE_VALF : -HUGE_VALF);
        has_moved = true;
    }
    return has_moved;
}

/// Sums of squares.
struct Change {
    double signal = 0;
    double error = 0;

    void add(std::span<const float> before, std::span<const float> after) {
        for (std::size_t i = 0; i < before.size(); ++i) {
            const double value = before[i];
            if (std::isfinite(value)) signal += value * value;
            if (value != after[i] && !(std::isnan(value) && std::isnan(after[i])))
                error += (value - after[i]) * (value - after[i]);
        }
    }

    bool is_small() const { return error <= largest_change * largest_change * signal; }
};

}  // namespace

void require_enough_digits(const graph::Graph& graph, const quant::Samples& samples, std::size_t input,
                           const io::Place& place,
                           const std::function<void(std::int64_t, std::span<double>)>& read_exact) {
    std::mt19937 random(input);
    std::vector<Change> changes(graph.outputs.size());
    for (std::int64_t trial = 0; trial < trials; ++trial) {
        const std::int64_t index = trial * (samples.count - 1) / (trials - 1);
        const std::vector<reference::Floats> rounded = samples.read(index);
        std::vector<reference::Floats> moved = rounded;
        std::vector<double> exact(rounded[input].size());
        read_exact(index, exact);
        if (!move_rounded(moved[input], exact, random)) continue;
        const std::vector<reference::Floats> before = reference::run_float(graph, rounded);
        const std::vector<reference::Floats> after = reference::run_float(graph, moved);
        for (std::size_t output = 0; output < changes.size(); ++output)
            changes[output].add(before[output], after[output]);
    }
    for (std::size_t output = 0; output < changes.size(); ++output) {
        if (changes[output].is_small()) continue;
        throw io::InputError(
            place,
            fmt::format("the model reads input {} as float64, and output {} depends on digits that the board's "
                        "float32 lacks; take any large offset out of the data and the model, or save the data as "
                        "float32 to accept the rounding",
                        io::in_quotes(graph.layers[graph.inputs()[input]].name),
                        io::in_quotes(graph.outputs[output].name)));
    }
}

}  // namespace qboard::runtime
