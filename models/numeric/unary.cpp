#include <algorithm>
#include <cmath>
#include <numbers>

#include "models/numeric/elementwise.h"
#include "models/numeric/wide.h"

namespace qboard::numeric {
namespace {

constexpr int segment_bits = 9;
constexpr int segments = 1 << segment_bits;

/// The levels at which a table of a wide format has its entries. Integers of up to 16 bits space them evenly. Wider
/// ranges space them as a minifloat's values, since every activation bends near 0.
class Knots {
public:
    explicit Knots(const Format& format)
        : is_even_(format.exponent_bits == 0 && !format.is_block_scaled() && format.bits <= 16) {
        if (is_even_) {
            spacing_bits_ = format.bits - segment_bits;
            lowest_ = format.kind == FormatKind::integer ? lowest_level(format) : lowest_level(format) - 1;
            return;
        }
        const int length = bit_length(largest_magnitude(format));
        while (octave_bits_ < length && (length - octave_bits_) << (octave_bits_ + 1) <= segments / 2) ++octave_bits_;
        side_ = (length - octave_bits_ + 1) << octave_bits_;
    }

    int count() const { return is_even_ ? segments + 1 : 2 * side_ + 1; }

    double level(int index) const {
        if (is_even_) return static_cast<double>(lowest_ + (std::int64_t{index} << spacing_bits_));
        const int away = std::abs(index - side_);
        const int shift = std::max((away >> octave_bits_) - 1, 0);
        return std::copysign(std::ldexp(away - (shift << octave_bits_), shift), index - side_);
    }

    /// A level lies `offset / 2^shift` of the way from entry `from` to entry `to`.
    struct Place {
        int from;
        int to;
        std::int64_t offset;
        int shift;
    };

    Place place(std::int64_t level) const {
        const std::int64_t away = is_even_ ? level - lowest_ : std::abs(level);
        const int shift = is_even_ ? spacing_bits_ : std::max(bit_length(away) - 1 - octave_bits_, 0);
        const auto whole = static_cast<int>(away >> shift);
        const std::int64_t offset = away - (std::int64_t{whole} << shift);
        if (is_even_) return {whole, whole + 1, offset, shift};
        const int direction = level < 0 ? -1 : 1;
        const int from = side_ + direction * ((shift << octave_bits_) + whole);
        return {from, from + direction, offset, shift};
    }

private:
    bool is_even_;
    int spacing_bits_ = 0;
    std::int64_t lowest_ = 0;
    /// Each octave has 2^`octave_bits_` segments, and each sign has `side_`.
    int octave_bits_ = 0;
    int side_ = 0;
};

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

}  // namespace

double apply(const UnaryFunction& function, double value) {
    using namespace std::numbers;
    const double x = value;
    const double alpha = function.alpha;
    const double beta = function.beta;
    switch (function.kind) {
        case UnaryKind::identity:
            return x;
        case UnaryKind::affine:
            return alpha * x + beta;
        case UnaryKind::leaky_relu:
            return x < 0 ? alpha * x : x;
        case UnaryKind::elu:
            return x < 0 ? alpha * std::expm1(x) : x;
        case UnaryKind::gelu:
            return x / 2 * std::erfc(-x / sqrt2);
        case UnaryKind::gelu_tanh:
            return x * sigmoid(2 * sqrt2 * inv_sqrtpi * (x + 0.044715 * x * x * x));
        case UnaryKind::silu:
            return x * sigmoid(x);
        case UnaryKind::sigmoid:
            return sigmoid(x);
        case UnaryKind::tanh:
            return std::tanh(x);
        case UnaryKind::hard_sigmoid:
            return std::clamp(alpha * x + beta, 0.0, 1.0);
        case UnaryKind::hard_swish:
            return x * std::clamp(x / 6 + 0.5, 0.0, 1.0);
        case UnaryKind::softplus:
            return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
        case UnaryKind::erf:
            return std::erf(x);
        case UnaryKind::exp:
            return std::exp(x);
        case UnaryKind::log:
            return std::log(x);
        case UnaryKind::abs:
            return std::abs(x);
        case UnaryKind::power:
            return std::pow(x + beta, alpha);
    }
    return x;
}

int table_entries(const Format& input) { return has_entry_per_code(input) ? 1 << input.bits : Knots(input).count(); }

ScaledTable tabulate(const UnaryFunction& function, const Format& input, double input_step, const Format& output,
                     double output_step) {
    // Far enough past the output's range to count as saturation, and near enough to leave the entries their precision.
    const double limit = 4 * static_cast<double>(largest_magnitude(output));
    std::vector<double> results(table_entries(input));
    double peak = 1;
    for (int i = 0; i < std::ssize(results); ++i) {
        const double level =
            has_entry_per_code(input) ? static_cast<double>(level_of(input, i)) : Knots(input).level(i);
        const double result = apply(function, level * input_step) / output_step;
        results[i] = std::isnan(result) ? 0 : std::clamp(result, -limit, limit);
        peak = std::max(peak, std::abs(results[i]));
    }
    ScaledTable table{.multiplier = {1, 29 - std::ilogb(peak)}};
    table.entries.reserve(results.size());
    for (const double result : results) {
        table.entries.push_back(static_cast<std::int32_t>(std::round(std::ldexp(result, table.multiplier.shift))));
    }
    return table;
}

std::int64_t look_up(std::span<const std::int32_t> table, const Format& input, std::int64_t level) {
    look_up(table, input, {&level, 1});
    return level;
}

void look_up(std::span<const std::int32_t> table, const Format& input, std::span<std::int64_t> levels) {
    if (has_entry_per_code(input)) {
        for (std::int64_t& level : levels) level = table[encode(input, level, 0).code];
        return;
    }
    const Knots knots(input);
    for (std::int64_t& level : levels) {
        const Knots::Place place = knots.place(level);
        const Int128 rise = Int128{table[place.to]} - table[place.from];
        level = table[place.from] + static_cast<std::int64_t>((rise * place.offset) >> place.shift);
    }
}

}  // namespace qboard::numeric
