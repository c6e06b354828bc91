// Casts, comparisons and selection. At run time a truth value is 0.0 or 1.0, and all of this is arithmetic.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sim/import/onnx/call.h"

namespace qboard::import::onnx {
namespace {

/// Adding a number of this size wipes out any score.
constexpr double overwhelming = 1e20;

Value as_type(Value value, Type type) {
    value.type = type;
    return value;
}

Value negation(Emitter& emitter, const Value& truth, std::string_view part = {}) {
    return affine(emitter, truth, -1, 1, part);
}

Value is_positive(Emitter& emitter, Value value) {
    if (!value.is_float()) return as_type(unary(emitter, value, {}, {0, 1}), Type::boolean);
    // The clamp keeps the steep scale from being folded into weights, which would overflow.
    value = unary(emitter, value, {}, {0, 1}, "clamp");
    return as_type(unary(emitter, value, {UnaryKind::affine, FLT_MAX}, {0, 1}), Type::boolean);
}

Value is_nonzero(Emitter& emitter, const Value& value) {
    return is_positive(emitter, unary(emitter, value, {UnaryKind::abs}, {}, "abs"));
}

Value cast_to(Emitter& emitter, Call& call, Type type) {
    // These two concern 8-bit floats alone.
    call.allow("saturate");
    call.allow("round_mode");
    if (call.moved_input(0).type == type) return call.moved_input(0);
    Value value = call.input(0);
    const TypeTraits& from = traits_of(value.type);
    const TypeTraits& to = traits_of(type);

    if (type == Type::bfloat16 || to.bits < 8) refuse("a cast to {} is not supported", to.name);
    if (value.constant) {
        return from.is_float && to.is_float ? as_type(value, type) : map_constant(value, type, std::identity());
    }
    if (type == Type::boolean) return is_nonzero(emitter, value);
    const bool holds_all = (to.is_signed && to.bits >= std::min(from.bits + (from.is_signed ? 0 : 1), 32)) ||
                           (!from.is_signed && to.bits > from.bits);
    if (!to.is_float && value.type != Type::boolean && (from.is_float || !holds_all)) {
        refuse("a run-time cast from {} to {} may truncate, which is not supported", from.name, to.name);
    }
    return as_type(value, type);
}

Values cast(Emitter& emitter, Call& call) { return {cast_to(emitter, call, type_numbered(call.integer("to")))}; }
Values cast_like(Emitter& emitter, Call& call) { return {cast_to(emitter, call, call.moved_input(1).type)}; }

template <class Holds>
Value compared(Emitter& emitter, Value left, Value right) {
    if (left.constant && right.constant) return zip_constants(left, right, Type::boolean, Holds());
    if (std::isinf(emitter.filler_of(left.constant ? left : right).value_or(0))) {
        left = finite(emitter, left);
        right = finite(emitter, right);
    }

    // Each comparison is a test of a difference for being above 0, or for not being 0, or the opposite of one.
    const bool is_opposite = Holds()(0, 0);
    const bool below = Holds()(0, 1) != is_opposite;
    const bool above = Holds()(1, 0) != is_opposite;
    if (below && !above) std::swap(left, right);
    const Value difference = binary(emitter, BinaryKind::subtract, left, right, "difference");
    const Value truth = below && above ? is_nonzero(emitter, difference) : is_positive(emitter, difference);
    return is_opposite ? negation(emitter, truth, "not") : truth;
}

template <class Holds>
Values compare(Emitter& emitter, Call& call) {
    return {compared<Holds>(emitter, call.input(0), call.input(1))};
}

Values logical_not(Emitter& emitter, Call& call) { return {negation(emitter, call.input(0))}; }

template <BinaryKind kind>
Values connect(Emitter& emitter, Call& call) {
    return {binary(emitter, kind, call.input(0), call.input(1))};
}

Value choose_constants(const Value& truth, const Value& chosen, const Value& other, const Shape& shape) {
    const Values all{expand_constant(truth, shape), expand_constant(chosen, shape), expand_constant(other, shape)};
    return computed(chosen.type, shape, all, [all] {
        const Numbers truths = all[0].constant->make();
        const Numbers others = all[2].constant->make();
        Numbers elements = all[1].constant->make();
        for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = truths[i] != 0 ? elements[i] : others[i];
        return elements;
    });
}

const Recipe* recipe_if_softmax(const Emitter& emitter, const Value& value) {
    const Recipe* recipe = emitter.recipe_of(value);
    const auto* row = recipe != nullptr ? emitter.builder[value.layer].as<graph::RowFunction>() : nullptr;
    return row != nullptr && row->kind == RowKind::softmax ? recipe : nullptr;
}

/// A softmax gives NaN for a row of minus infinities, and no factor takes NaN away. This one gives equal weights.
Value without_nans(Emitter& emitter, const Value& value) {
    const Recipe* recipe = recipe_if_softmax(emitter, value);
    if (recipe == nullptr) return value;
    const graph::RowFunction row{RowKind::softmax, recipe->axes.front(), std::ssize(recipe->axes)};
    Value safe = row_function(emitter, unary(emitter, recipe->operands[0], {}, {.lowest = -FLT_MAX}, "finite"), row);
    std::swap(emitter.builder[safe.layer].name, emitter.builder[value.layer].name);
    return safe;
}

/// A product of two tensors, perhaps scaled or added to. Such scores are finite.
bool is_product(const Emitter& emitter, const Value& value) {
    if (value.constant) return false;
    const graph::Layer* layer = &emitter.builder[value.layer];
    const auto is_linear = [&] {
        const auto* unary = layer->as<graph::Unary>();
        const auto* pair = layer->as<graph::Binary>();
        return unary ? unary->function.kind == UnaryKind::affine
                     : pair && (pair->kind == BinaryKind::add || pair->kind == BinaryKind::multiply);
    };
    while (is_linear()) layer = &emitter.builder[layer->inputs[0]];
    return layer->is<graph::MatMul>();
}

Values where(Emitter& emitter, Call& call) { return {choose(emitter, call.input(0), call.input(1), call.input(2))}; }

/// The mask that was added to a product to give these scores, or failing that the scores.
Value mask_of(const Emitter& emitter, const Value& scores) {
    const Recipe* sum = emitter.recipe_of(scores);
    const auto* op = sum != nullptr ? emitter.builder[scores.layer].as<graph::Binary>() : nullptr;
    if (op == nullptr || op->kind != BinaryKind::add) return scores;
    const Value& product = sum->operands[0];
    if (product.constant || !emitter.builder[product.layer].is<graph::MatMul>()) return scores;
    return reshape(sum->operands[1], with_rank(sum->operands[1].shape, scores.rank()));
}

/// Exports guard a softmax against rows that are masked entirely, which are its only NaNs.
Values is_nan(Emitter& emitter, Call& call) {
    const Value value = call.input(0);
    if (value.constant) return {map_constant(value, Type::boolean, [](double x) { return std::isnan(x) ? 1.0 : 0.0; })};
    const Recipe* softmax = recipe_if_softmax(emitter, value);
    if (softmax == nullptr) refuse("it is supported only on a constant or a softmax");
    const Value is_masked = hides_all(emitter, mask_of(emitter, softmax->operands[0]), softmax->axes);
    return {expand(emitter, is_masked, value.shape)};
}

Values triangle(Emitter& emitter, Call& call) {
    const Value value = call.input(0);
    const std::int64_t cols = value.shape[axis_within(-1, value.rank())];
    const std::int64_t rows = value.shape[axis_within(-2, value.rank())];
    const std::int64_t diagonal = call.has_input(1) ? emitter.integers(reshape(call.constant_input(1), {}))[0] : 0;
    const Value kept = triangle_of(rows, cols, diagonal, call.flag("upper", true));
    return {choose(emitter, kept, value, scalar(0, value.type))};
}

}  // namespace

Value choose(Emitter& emitter, const Value& condition, const Value& chosen, const Value& other) {
    const Shape shape = broadcast_shape(condition.shape, broadcast_shape(chosen.shape, other.shape));
    const Value& truth = condition.unexpanded ? *condition.unexpanded : condition;
    if (truth.constant && chosen.constant && other.constant) return choose_constants(truth, chosen, other, shape);
    if (const auto always = emitter.filler_of(truth)) return expand(emitter, *always != 0 ? chosen : other, shape);

    const std::array sides{chosen, other};
    const std::array fillers{emitter.filler_of(chosen), emitter.filler_of(other)};
    Values terms;
    for (const int side : {0, 1}) {
        const std::optional<double>& filler = fillers[side];
        if (filler == 0) continue;
        const Value value = filler ? scalar(*filler, chosen.type) : without_nans(emitter, sides[side]);
        if (is_product(emitter, value) && std::abs(fillers[1 - side].value_or(0)) >= overwhelming) {
            terms.push_back(value);
        } else {
            const Value holds = side == 0 ? truth : negation(emitter, truth, "not");
            terms.push_back(binary(emitter, value.constant ? BinaryKind::multiply : BinaryKind::gate,
                                   value.constant ? finite(emitter, value) : value, as_type(holds, chosen.type),
                                   side == 0 ? "then" : "else"));
        }
    }
    if (terms.empty()) terms.push_back(scalar(0, chosen.type));
    return expand(emitter, terms.size() == 1 ? terms[0] : binary(emitter, BinaryKind::add, terms[0], terms[1]), shape);
}

Value hides_all(Emitter& emitter, const Value& mask, const Integers& axes) {
    return compared<std::less_equal<>>(emitter, maximum_over(emitter, mask, axes), scalar(-FLT_MAX));
}

Value triangle_of(std::int64_t rows, std::int64_t cols, std::int64_t diagonal, bool is_upper) {
    return computed(Type::boolean, {rows, cols}, {}, [=] {
        Numbers truths(rows * cols);
        for (std::int64_t i = 0; i < rows * cols; ++i) {
            const std::int64_t above = i % cols - i / cols;
            truths[i] = (is_upper ? above >= diagonal : above <= diagonal) ? 1 : 0;
        }
        return truths;
    });
}

OperatorTable logic_operators() {
    return {{"Cast", cast},
            {"CastLike", cast_like},
            {"Equal", compare<std::equal_to<>>},
            {"Less", compare<std::less<>>},
            {"LessOrEqual", compare<std::less_equal<>>},
            {"Greater", compare<std::greater<>>},
            {"GreaterOrEqual", compare<std::greater_equal<>>},
            {"Xor", compare<std::not_equal_to<>>},
            {"Not", logical_not},
            {"And", connect<BinaryKind::minimum>},
            {"Or", connect<BinaryKind::maximum>},
            {"Where", where},
            {"IsNaN", is_nan},
            {"Trilu", triangle}};
}

}  // namespace qboard::import::onnx
