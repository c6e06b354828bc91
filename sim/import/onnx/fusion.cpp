// Exporters spell activations and norms out in many ways, and the pieces quantize badly. Rather than list the
// spellings, this evaluates a chain of elementwise layers at some points and compares it with the known functions.
#include <algorithm>
#include <cmath>

#include "sim/import/onnx/arithmetic.h"

namespace qboard::import::onnx {
namespace {

constexpr int longest_chain = 10;
/// An activation's input is one of at most this many nested factors.
constexpr int deepest_factor = 3;
/// Allows for constants of five digits, and is a tenth of what parts the two GELUs.
constexpr double tolerance = 5e-5;

constexpr std::array probes{1.0, 2.7, 0.0, 0.05, 0.3, 0.6, 1.5, 2.0, 3.1, 4.0, 6.5, 12.0, 100.0, 1e4, 1e8};
constexpr std::array<numeric::UnaryFunction, 5> activations{{{UnaryKind::gelu},
                                                             {UnaryKind::gelu_tanh},
                                                             {UnaryKind::silu},
                                                             {UnaryKind::hard_swish},
                                                             {UnaryKind::hard_sigmoid, 1.0F / 6, 0.5F}}};

bool same(const Value& a, const Value& b) {
    return !a.constant && !b.constant && a.layer == b.layer && a.shape == b.shape;
}

/// `value` where `root` is `x`, or NaN if it depends on anything else.
double evaluate(const Emitter& emitter, const Value& value, const Value& root, double x, int depth = longest_chain) {
    if (same(value, root)) return x;
    if (value.constant && value.constant->work == 1 && !value.quantization) return value.constant->make()[0];
    const Recipe* recipe = emitter.recipe_of(value);
    if (recipe == nullptr || !emitter.builder[value.layer].is<graph::Unary, graph::Binary>() || depth == 0) return NAN;
    const double left = evaluate(emitter, recipe->operands[0], root, x, depth - 1);
    if (std::isnan(left)) return NAN;
    const graph::Layer& layer = emitter.builder[value.layer];
    if (const auto* op = layer.as<graph::Unary>()) {
        return std::min(std::max(numeric::apply(op->function, left), layer.activation.lowest),
                        layer.activation.highest);
    }
    const double right = evaluate(emitter, recipe->operands[1], root, x, depth - 1);
    if (std::isnan(right)) return NAN;
    return numeric::apply({layer.as<graph::Binary>()->kind}, static_cast<float>(left), static_cast<float>(right));
}

std::optional<Value> fuse_activation(Emitter& emitter, const Value& result, const Value& from, int depth) {
    const Recipe* recipe = emitter.recipe_of(from);
    if (recipe == nullptr || depth == 0) return {};
    for (const Value& root : recipe->operands) {
        if (root.shape != result.shape || std::isnan(evaluate(emitter, result, root, 1))) continue;
        for (const numeric::UnaryFunction& function : activations) {
            const auto agrees_at = [&](double x) {
                const double known = numeric::apply(function, x);
                return std::abs(evaluate(emitter, result, root, x) - known) <= tolerance * std::max(1.0, known);
            };
            if (std::ranges::all_of(probes, [&](double x) { return agrees_at(x) && agrees_at(-x); })) {
                return unary(emitter, root, function);
            }
        }
    }
    for (const Value& operand : recipe->operands) {
        if (auto fused = fuse_activation(emitter, result, operand, depth - 1)) return fused;
    }
    return {};
}

const Recipe* recipe_if_binary(const Emitter& emitter, const Value& value, BinaryKind kind) {
    const Recipe* recipe = emitter.recipe_of(value);
    const auto* op = recipe != nullptr ? emitter.builder[value.layer].as<graph::Binary>() : nullptr;
    return op != nullptr && op->kind == kind ? recipe : nullptr;
}

const Recipe* recipe_if_mean(const Emitter& emitter, const Value& value) {
    const Recipe* recipe = emitter.recipe_of(value);
    const auto* op = recipe != nullptr ? emitter.builder[value.layer].as<graph::Reduce>() : nullptr;
    return op != nullptr && !op->takes_maximum ? recipe : nullptr;
}

/// The x of `x - mean(x)`.
const Value* uncentred(const Emitter& emitter, const Value& value, const Integers& axes) {
    const Recipe* difference = recipe_if_binary(emitter, value, BinaryKind::subtract);
    const Recipe* mean = difference != nullptr ? recipe_if_mean(emitter, difference->operands[1]) : nullptr;
    if (mean == nullptr || mean->axes != axes || !same(mean->operands[0], difference->operands[0])) return nullptr;
    return mean->operands.data();
}

/// `(mean(x^2) + epsilon)^exponent`.
struct Spread {
    Value x;
    graph::RowFunction norm;
    Integers axes;
};

std::optional<Spread> spread_of(const Emitter& emitter, const Value& value, double exponent) {
    const Value* mean = &value;
    for (int step = 0; recipe_if_mean(emitter, *mean) == nullptr; ++step) {
        const Recipe* recipe = emitter.recipe_of(*mean);
        if (recipe == nullptr || step == longest_chain) return {};
        mean = recipe->operands[0].constant ? &recipe->operands.back() : &recipe->operands.front();
    }
    const Integers& axes = emitter.recipe_of(*mean)->axes;
    const Value& square = emitter.recipe_of(*mean)->operands[0];
    const Recipe* squaring = emitter.recipe_of(square);
    if (squaring == nullptr || axes.back() - axes.front() + 1 != std::ssize(axes)) return {};

    const Value& x = squaring->operands[0];
    const double epsilon = std::pow(evaluate(emitter, value, *mean, 0), 1 / exponent);
    const auto is_near = [](double given, double known) { return std::abs(given - known) <= tolerance * known; };
    const bool agrees = std::ranges::all_of(probes, [&](double probe) {
        return is_near(evaluate(emitter, square, x, -probe), probe * probe) &&
               (probe == 0 || is_near(evaluate(emitter, value, *mean, probe), std::pow(probe + epsilon, exponent)));
    });
    if (!agrees) return {};
    return Spread{x, {RowKind::rms_norm, axes.front(), std::ssize(axes), static_cast<float>(epsilon)}, axes};
}

std::optional<Value> fuse_norm(Emitter& emitter, const Value& numerator, const Value& divisor, double exponent) {
    std::optional<Spread> spread = spread_of(emitter, divisor, exponent);
    if (!spread) return {};
    const Value* source = uncentred(emitter, numerator, spread->axes);
    const Value* spread_source = uncentred(emitter, spread->x, spread->axes);
    if (source != nullptr && spread_source != nullptr && same(*source, *spread_source)) {
        spread->norm.kind = RowKind::layer_norm;
        return row_function(emitter, *source, spread->norm);
    }
    if (!same(numerator, spread->x)) return {};
    return row_function(emitter, numerator, spread->norm);
}

/// TensorFlow's `x * k + (offsets - mean(x) * k)`, where k is the gains over the deviation.
std::optional<Value> fuse_distributed_norm(Emitter& emitter, const Recipe& sum) {
    const Recipe* scaled = recipe_if_binary(emitter, sum.operands[0], BinaryKind::multiply);
    const Recipe* shift = recipe_if_binary(emitter, sum.operands[1], BinaryKind::subtract);
    if (scaled == nullptr || shift == nullptr || !shift->operands[0].constant) return {};
    const Recipe* scaled_mean = recipe_if_binary(emitter, shift->operands[1], BinaryKind::multiply);
    const Recipe* factor = recipe_if_binary(emitter, scaled->operands[1], BinaryKind::multiply);
    if (scaled_mean == nullptr || factor == nullptr || !factor->operands[1].constant) return {};
    std::optional<Spread> spread = spread_of(emitter, factor->operands[0], -0.5);
    const Recipe* mean = recipe_if_mean(emitter, scaled_mean->operands[0]);
    if (!spread || mean == nullptr || mean->axes != spread->axes) return {};
    const Value& x = scaled->operands[0];
    const Value* source = uncentred(emitter, spread->x, spread->axes);
    if (source == nullptr || !same(*source, x) || !same(mean->operands[0], x) ||
        !same(scaled_mean->operands[1], scaled->operands[1])) {
        return {};
    }
    spread->norm.kind = RowKind::layer_norm;
    const Value norm = row_function(emitter, x, spread->norm);
    return binary(emitter, BinaryKind::add, binary(emitter, BinaryKind::multiply, norm, factor->operands[1]),
                  shift->operands[0]);
}

std::optional<Value> fused(Emitter& emitter, const Value& result) {
    if (const Recipe* quotient = recipe_if_binary(emitter, result, BinaryKind::divide)) {
        if (auto norm = fuse_norm(emitter, quotient->operands[0], quotient->operands[1], 0.5)) return norm;
    }
    if (const Recipe* product = recipe_if_binary(emitter, result, BinaryKind::multiply)) {
        if (auto norm = fuse_norm(emitter, product->operands[0], product->operands[1], -0.5)) return norm;
        if (auto norm = fuse_norm(emitter, product->operands[1], product->operands[0], -0.5)) return norm;
    }
    if (const Recipe* sum = recipe_if_binary(emitter, result, BinaryKind::add)) {
        return fuse_distributed_norm(emitter, *sum);
    }
    return fuse_activation(emitter, result, result, deepest_factor);
}

}  // namespace

Value fuse(Emitter& emitter, const Value& result) {
    const std::optional<Value> whole = fused(emitter, result);
    if (!whole) return result;
    std::swap(emitter.builder[whole->layer].name, emitter.builder[result.layer].name);
    return *whole;
}

}  // namespace qboard::import::onnx
