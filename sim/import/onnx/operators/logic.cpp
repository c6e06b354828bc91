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
    const Value value = call.input(0);
    const TypeTraits& from = traits_of(value.type);
    const TypeTraits& to = traits_of(type);
    if (value.type == type) return value;
    if (type == Type::bfloat16) refuse("rounding to bfloat16 is not supported; export the model in float32");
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
Values compare(Emitter& emitter, Call& call) {
    Value left = call.input(0);
    Value right = call.input(1);
    if (left.constant && right.constant) return {zip_constants(left, right, Type::boolean, Holds())};

    // Each comparison is a test of a difference for being above 0, or for not being 0, or the opposite of one.
    const bool is_opposite = Holds()(0, 0);
    const bool below = Holds()(0, 1) != is_opposite;
    const bool above = Holds()(1, 0) != is_opposite;
    if (below && !above) std::swap(left, right);
    const Value difference = binary(emitter, BinaryKind::subtract, left, right, "difference");
    const Value truth = below && above ? is_nonzero(emitter, difference) : is_positive(emitter, difference);
    return {is_opposite ? negation(emitter, truth, "not") : truth};
}

Values logical_not(Emitter& emitter, Call& call) { return {negation(emitter, call.input(0))}; }

template <BinaryKind kind>
Values connect(Emitter& emitter, Call& call) {
    return {binary(emitter, kind, call.input(0), call.input(1))};
}

/// `value` where `truth` holds, and 0 elsewhere. An infinity becomes the largest float, as 0 times it would be NaN.
Value kept_where(Emitter& emitter, const Value& truth, Value value, std::string_view part) {
    if (value.constant) {
        value = map_constant(value, value.type, [](double x) { return std::clamp<double>(x, -FLT_MAX, FLT_MAX); });
    }
    return binary(emitter, BinaryKind::multiply, value, truth, part);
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

/// The one number that fills a constant.
std::optional<double> filler_of(const Value& value) {
    constexpr double most_work = 1 << 16;
    if (!value.constant || value.size() == 0 || value.constant->work > most_work) return {};
    const Numbers elements = value.constant->make();
    return std::ranges::count(elements, elements[0]) == std::ssize(elements) ? std::optional(elements[0])
                                                                             : std::nullopt;
}

Value choose(Emitter& emitter, const Value& truth, const Value& chosen, const Value& other) {
    const Shape shape = broadcast_shape(truth.shape, broadcast_shape(chosen.shape, other.shape));
    if (truth.constant && chosen.constant && other.constant) return choose_constants(truth, chosen, other, shape);
    if (const auto always = filler_of(truth)) return expand(emitter, *always != 0 ? chosen : other, shape);

    const std::array sides{chosen, other};
    const std::array fillers{filler_of(chosen), filler_of(other)};
    Values terms;
    for (const int side : {0, 1}) {
        const std::optional<double>& filler = fillers[side];
        if (filler == 0) continue;
        const Value value = filler ? scalar(*filler, chosen.type) : sides[side];
        if (!value.constant && std::abs(fillers[1 - side].value_or(0)) >= overwhelming) {
            terms.push_back(value);
        } else {
            const Value holds = side == 0 ? truth : negation(emitter, truth, "not");
            terms.push_back(kept_where(emitter, as_type(holds, chosen.type), value, side == 0 ? "then" : "else"));
        }
    }
    if (terms.empty()) terms.push_back(scalar(0, chosen.type));
    return expand(emitter, terms.size() == 1 ? terms[0] : binary(emitter, BinaryKind::add, terms[0], terms[1]), shape);
}

Values where(Emitter& emitter, Call& call) { return {choose(emitter, call.input(0), call.input(1), call.input(2))}; }

/// Exports guard a softmax against rows that are all minus infinity. Masks here are finite, so none gives NaN.
Values is_nan(Emitter& emitter, Call& call) {
    const Value value = call.input(0);
    if (value.constant) return {map_constant(value, Type::boolean, [](double x) { return std::isnan(x) ? 1.0 : 0.0; })};
    const auto* row = emitter.builder[value.layer].as<graph::RowFunction>();
    if (row == nullptr || row->kind != RowKind::softmax) refuse("it is supported only on a constant or a softmax");
    return {scalar(0, Type::boolean)};
}

Values triangle(Emitter& emitter, Call& call) {
    const Value value = call.input(0);
    const std::int64_t cols = value.shape[axis_within(-1, value.rank())];
    const std::int64_t rows = value.shape[axis_within(-2, value.rank())];
    const std::int64_t diagonal = call.has_input(1) ? emitter.integers(reshape(call.constant_input(1), {}))[0] : 0;
    const bool is_upper = call.flag("upper", true);
    const Value kept = computed(Type::boolean, {rows, cols}, {}, [=] {
        Numbers truths(rows * cols);
        for (std::int64_t i = 0; i < rows * cols; ++i) {
            const std::int64_t above = i % cols - i / cols;
            truths[i] = (is_upper ? above >= diagonal : above <= diagonal) ? 1 : 0;
        }
        return truths;
    });
    return {choose(emitter, kept, value, scalar(0, value.type))};
}

}  // namespace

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
