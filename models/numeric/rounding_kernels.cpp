#include "models/numeric/rounding_kernels.h"

#include <algorithm>
#include <cmath>

#include "models/numeric/scratch.h"
#include "models/numeric/targets.h"
#include "models/numeric/wide.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numeric/rounding_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace qboard::numeric::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::CappedTag<double, most_lanes / 2>;
using Wholes = hn::RebindToSigned<Reals>;
using Real = hn::Vec<Reals>;
using Whole = hn::Vec<Wholes>;
constexpr Reals reals;
constexpr Wholes wholes;
constexpr std::size_t lanes = hn::MaxLanes(reals);

template <class Value>
HWY_INLINE Real load(const Value* values) {
    if constexpr (std::is_same_v<Value, double>) {
        return hn::LoadU(reals, values);
    } else {
        return hn::PromoteTo(reals, hn::LoadU(hn::Rebind<Value, Reals>(), values));
    }
}

/// `a * b - product`, exactly.
HWY_INLINE Real rounding_error(Real a, Real b, Real product) {
#if HWY_NATIVE_FMA
    return hn::MulSub(a, b, product);
#else
    double parts[3][lanes];
    hn::StoreU(a, reals, parts[0]);
    hn::StoreU(b, reals, parts[1]);
    hn::StoreU(product, reals, parts[2]);
    for (std::size_t i = 0; i < lanes; ++i) parts[2][i] = std::fma(parts[0][i], parts[1][i], -parts[2][i]);
    return hn::LoadU(reals, parts[2]);
#endif
}

/// Infinities and NaN pass, since their error is NaN and compares with nothing.
HWY_INLINE Real multiply_to_odd(Real a, Real b) {
    const Real product = hn::Mul(a, b);
    const Real outward = hn::Xor(rounding_error(a, b, product), hn::And(product, hn::SignBit(reals)));
    const Whole one = hn::Set(wholes, 1);
    Whole bits = hn::BitCast(wholes, product);
    bits = hn::IfThenElse(hn::RebindMask(wholes, hn::Lt(outward, hn::Zero(reals))), hn::Sub(bits, one), bits);
    bits = hn::IfThenElse(hn::RebindMask(wholes, hn::Gt(hn::Abs(outward), hn::Zero(reals))), hn::Or(bits, one), bits);
    return hn::BitCast(reals, bits);
}

/// Calls `take(scaled vector, first index, lanes in use)` along the values.
template <class Value, class Take>
HWY_INLINE void for_each_scaled(std::span<const Value> values, const Scaling& shared, Take take) {
    const Scaling scaling = shared;
    std::size_t column = 0;
    const auto scale_from = [&](const Value* source) HWY_ATTR {
        const Real biased = hn::Add(load(source), hn::LoadU(reals, scaling.biases + column));
        return multiply_to_odd(biased, hn::LoadU(reals, scaling.ratios + column));
    };
    std::size_t first = 0;
    for (; first + lanes <= values.size(); first += lanes) {
        take(scale_from(values.data() + first), first, lanes);
        column += lanes;
        if (column >= scaling.period) column -= scaling.period;
    }
    if (first == values.size()) return;
    Value rest[lanes] = {};
    std::copy(values.begin() + first, values.end(), rest);
    take(scale_from(rest), first, values.size() - first);
}

template <class Value>
void scale(std::span<const Value> values, const Scaling& scaling, double* scaled) {
    const Real lowest = hn::Set(reals, scaling.clamp.lowest);
    const Real highest = hn::Set(reals, scaling.clamp.highest);
    for_each_scaled(values, scaling, [=](Real level, std::size_t first, std::size_t /*used*/) HWY_ATTR {
        level = hn::IfThenElse(hn::Lt(level, lowest), lowest, level);
        hn::StoreU(hn::IfThenElse(hn::Gt(level, highest), highest, level), reals, scaled + first);
    });
}

struct Rounded {
    Whole codes;
    hn::Mask<Reals> saturated;
};

/// Adding 1.5 * 2^52 rounds to the nearest even whole number, and leaves its two's complement in the low bits.
class IntegerRounder {
public:
    explicit IntegerRounder(const Format& format)
        : lowest_(hn::Set(reals, magic + static_cast<double>(lowest_level(format)))),
          highest_(hn::Set(reals, magic + static_cast<double>(highest_level(format)))),
          zero_point_(hn::Set(wholes, format.zero_point)) {}

    HWY_INLINE Rounded operator()(Real level) const {
        const Real rounded = hn::Add(level, hn::Set(reals, magic));
        const Real held = hn::Min(hn::Max(rounded, lowest_), highest_);
        return {hn::Add(hn::BitCast(wholes, held), zero_point_), hn::Ne(held, rounded)};
    }

private:
    static constexpr double magic = 0x1.8p52;
    Real lowest_;
    Real highest_;
    Whole zero_point_;
};

/// Adding 2^52 times the spacing of a level's binade rounds it, and leaves its significand in the low bits.
class MinifloatRounder {
public:
    explicit MinifloatRounder(const Format& format)
        : first_binade_(hn::Set(reals, power_of_two(format.mantissa_bits()))),
          to_magic_(hn::Set(reals, power_of_two(52 - format.mantissa_bits()))),
          highest_(hn::Set(wholes, format.highest_code())),
          sign_(hn::Set(wholes, std::int64_t{1} << (format.bits - 1))),
          unsigned_code_(hn::Set(wholes, format.has_negative_zero() ? -1 : 0)),
          exponent_shift_(52 - format.mantissa_bits()) {}

    HWY_INLINE Rounded operator()(Real level) const {
        const Real binade = hn::Max(hn::And(level, hn::Set(reals, HUGE_VAL)), first_binade_);
        const Real magic = hn::Mul(binade, to_magic_);
        const Whole significand = bits_between(magic, hn::Add(hn::Abs(level), magic));
        const Whole code =
            hn::Add(hn::ShiftRightSame(bits_between(first_binade_, binade), exponent_shift_), significand);
        const Whole sign = hn::And(hn::BroadcastSignBit(hn::BitCast(wholes, level)), sign_);
        return {hn::Or(hn::Min(code, highest_), hn::IfThenZeroElse(hn::Eq(code, unsigned_code_), sign)),
                hn::RebindMask(reals, hn::Gt(code, highest_))};
    }

private:
    static HWY_INLINE Whole bits_between(Real low, Real high) {
        return hn::Sub(hn::BitCast(wholes, high), hn::BitCast(wholes, low));
    }

    Real first_binade_;
    Real to_magic_;
    Whole highest_;
    Whole sign_;
    /// The magnitude that takes no sign.
    Whole unsigned_code_;
    int exponent_shift_;
};

template <class Rounder, class Value, class Word>
Exceptions round_with(std::span<const Value> values, const Scaling& scaling, const Format& format, Word* codes) {
    constexpr double beyond_levels = 0x1p62;
    const Real lowest = hn::Set(reals, std::clamp(scaling.clamp.lowest, -beyond_levels, beyond_levels));
    const Real highest = hn::Set(reals, std::clamp(scaling.clamp.highest, -beyond_levels, beyond_levels));
    // A tie has a clear last bit. Setting it moves ties, and nothing else, past the half.
    const Real nudge = hn::BitCast(reals, hn::Set(wholes, format.rounding == Rounding::half_away ? 1 : 0));
    const Rounder rounder(format);
    Exceptions exceptions;
    const auto count = [](hn::Mask<Reals> flags, std::size_t used) HWY_ATTR {
        return hn::CountTrue(reals, used == lanes ? flags : hn::And(flags, hn::FirstN(reals, used)));
    };
    for_each_scaled(values, scaling, [&](Real level, std::size_t first, std::size_t used) HWY_ATTR {
        if constexpr (std::is_floating_point_v<Value>) {
            exceptions.invalid += count(hn::IsNaN(level), used);
            level = hn::IfThenZeroElse(hn::IsNaN(level), level);
        }
        const Rounded rounded = rounder(hn::Or(hn::Min(hn::Max(level, lowest), highest), nudge));
        exceptions.saturated += count(rounded.saturated, used);
        const hn::Rebind<Word, Reals> narrow;
        hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(hn::RebindToUnsigned<Reals>(), rounded.codes)), narrow,
                   codes + first);
    });
    return {exceptions.saturated, exceptions.invalid};
}

using Floats = hn::CappedTag<float, most_lanes>;
constexpr Floats floats;
using Float = hn::Vec<Floats>;
constexpr hn::RebindToSigned<Floats> words;
constexpr std::size_t float_lanes = hn::MaxLanes(floats);

HWY_INLINE Float all(double value) { return hn::Set(floats, static_cast<float>(value)); }

template <class Value>
HWY_INLINE Float load_roughly(const Value* values) {
    if constexpr (std::is_same_v<Value, float>) {
        return hn::LoadU(floats, values);
    } else if constexpr (std::is_integral_v<Value>) {
        return hn::ConvertTo(floats, hn::LoadU(words, values));
    } else {
        const auto half = [](const double* first)
                              HWY_ATTR { return hn::DemoteTo(hn::Rebind<float, Reals>(), load(first)); };
#if HWY_TARGET == HWY_SCALAR
        return half(values);
#else
        return hn::Combine(floats, half(values + lanes), half(values));
#endif
    }
}

/// An estimate has five roundings, each of at most 2^-24 of its magnitude plus its offset's.
constexpr float relative_error = 0x1p-21F;
/// In spacings between codes, of which a byte's level is at most 256.
constexpr float sure_distance = 0.5F - 256 * relative_error;

/// A scaling in binary32, as `value * ratio + offset`.
struct RoughScaling {
    const float* ratios;
    const float* offsets;
    /// What the offsets can add to an estimate's error, in levels.
    float error;
};

/// Lasts until the next call.
RoughScaling roughen(const Scaling& scaling) {
    thread_local Scratch scratch;
    const std::size_t size = scaling.period + most_lanes;
    float* HWY_RESTRICT ratios = scratch.take<float>(2 * size).data();
    float* HWY_RESTRICT offsets = ratios + size;
    std::uint32_t extreme_ratios = 0;
    // Magnitudes order as their bits do.
    std::uint32_t largest_offset = 0;
    for (std::size_t i = 0; i < size; ++i) {
        ratios[i] = static_cast<float>(scaling.ratios[i]);
        offsets[i] = static_cast<float>(scaling.biases[i] * scaling.ratios[i]);
        // Within 2^-64 to 2^64, no overflow or underflow matters.
        extreme_ratios += (std::bit_cast<std::uint32_t>(ratios[i]) >> 23) - 63 > 127 ? 1 : 0;
        largest_offset = std::max(largest_offset, std::bit_cast<std::uint32_t>(std::abs(offsets[i])));
    }
    return {ratios, offsets, extreme_ratios != 0 ? HUGE_VALF : relative_error * std::bit_cast<float>(largest_offset)};
}

struct Estimated {
    hn::Vec<decltype(words)> codes;
    hn::Mask<Floats> saturated;
    hn::Mask<Floats> is_sure;
};

/// `IntegerRounder` for estimates.
class RoughIntegerRounder {
public:
    RoughIntegerRounder(const Format& format, Clamp /*clamp*/, float error)
        : magic_(all(0x1.8p23 + format.zero_point)),
          lowest_(hn::Add(magic_, all(static_cast<double>(lowest_level(format))))),
          highest_(hn::Add(magic_, all(static_cast<double>(highest_level(format))))),
          sure_distance_(all(sure_distance - error)) {}

    HWY_INLINE Estimated operator()(Float level) const {
        const Float rounded = hn::Add(level, magic_);
        const Float held = hn::Min(hn::Max(rounded, lowest_), highest_);
        return {hn::BitCast(words, held), hn::Ne(held, rounded),
                hn::Lt(hn::AbsDiff(level, hn::Sub(rounded, magic_)), sure_distance_)};
    }

private:
    Float magic_;
    Float lowest_;
    Float highest_;
    Float sure_distance_;
};

/// `MinifloatRounder` for estimates.
class RoughMinifloatRounder {
public:
    RoughMinifloatRounder(const Format& format, Clamp clamp, float error)
        : format_(format),
          error_(error),
          doubtful_sign_(format.has_negative_zero() && clamp.lowest < 0 ? error + 0x1p-60F : -1) {}

    HWY_INLINE Estimated operator()(Float level) const {
        const int mantissa_bits = format_.mantissa_bits();
        const Float magnitude = hn::Abs(level);
        const Float binade = hn::And(level, all(HUGE_VAL));
        const Float spacing = hn::Max(hn::Mul(binade, all(power_of_two(-mantissa_bits))), all(1));
        const Float magic = hn::Mul(spacing, all(0x1p23));
        const Float rounded = hn::Add(magnitude, magic);
        const auto doublings = hn::Sub(hn::BitCast(words, spacing), hn::BitCast(words, all(1)));
        const auto code = hn::Add(hn::ShiftRightSame(doublings, 23 - mantissa_bits),
                                  hn::Sub(hn::BitCast(words, rounded), hn::BitCast(words, magic)));
        const auto highest = hn::Set(words, static_cast<std::int32_t>(format_.highest_code()));
        const auto sign =
            hn::And(hn::BroadcastSignBit(hn::BitCast(words, level)), hn::Set(words, 1 << (format_.bits - 1)));
        const auto is_unsigned = hn::Eq(code, hn::Set(words, format_.has_negative_zero() ? -1 : 0));
        const auto is_far_from_tie = hn::Lt(hn::AbsDiff(magnitude, hn::Sub(rounded, magic)),
                                            hn::MulSub(spacing, all(sure_distance), all(error_)));
        return {hn::Or(hn::Min(code, highest), hn::IfThenZeroElse(is_unsigned, sign)),
                hn::RebindMask(floats, hn::Gt(code, highest)),
                hn::And(is_far_from_tie, hn::Gt(magnitude, all(doubtful_sign_)))};
    }

private:
    Format format_;
    float error_;
    /// A zero's sign is unknown for magnitudes up to this.
    float doubtful_sign_;
};

/// Binary32 settles nearly every code of up to 8 bits. A vector with a level too near a tie to tell is done exactly.
template <class Rounder, class RoughRounder, class Value>
Exceptions round_to_bytes(std::span<const Value> values, const Scaling& scaling, const Format& format,
                          std::uint8_t* codes) {
    const RoughScaling rough = roughen(scaling);
    if (rough.error > 0x1p-6F) return round_with<Rounder>(values, scaling, format, codes);
    const RoughRounder rounder(format, scaling.clamp, rough.error);
    // Any level beyond these saturates.
    const double reach = format.kind == FormatKind::minifloat ? 2 : 1;
    const double least = reach * static_cast<double>(lowest_level(format) - 1);
    const double most = reach * static_cast<double>(highest_level(format) + 1);
    const Float lowest = all(std::clamp(scaling.clamp.lowest, least, most));
    const Float highest = all(std::clamp(scaling.clamp.highest, least, most));
    const std::size_t period = scaling.period;

    Exceptions exceptions;
    std::size_t column = 0;
    for (std::size_t first = 0; first < values.size();) {
        std::size_t saturated = 0;
        for (; first + float_lanes <= values.size(); first += float_lanes) {
            const Float scaled =
                hn::MulAdd(load_roughly(values.data() + first), hn::LoadU(floats, rough.ratios + column),
                           hn::LoadU(floats, rough.offsets + column));
            Estimated estimated = rounder(hn::Min(hn::Max(scaled, lowest), highest));
            if constexpr (std::is_floating_point_v<Value>)
                estimated.is_sure = hn::AndNot(hn::IsNaN(scaled), estimated.is_sure);
            if (HWY_UNLIKELY(!hn::AllTrue(floats, estimated.is_sure))) break;
            saturated += hn::CountTrue(floats, estimated.saturated);
            const hn::Rebind<std::uint8_t, Floats> bytes;
            hn::StoreU(hn::TruncateTo(bytes, hn::BitCast(hn::RebindToUnsigned<Floats>(), estimated.codes)), bytes,
                       codes + first);
            column += float_lanes;
            if (column >= period) column -= period;
        }
        const auto doubtful = values.subspan(first, std::min(float_lanes, values.size() - first));
        const Exceptions exact = round_with<Rounder>(
            doubtful, {scaling.biases + column, scaling.ratios + column, period, scaling.clamp}, format, codes + first);
        exceptions = {exceptions.saturated + saturated + exact.saturated, exceptions.invalid + exact.invalid};
        first += float_lanes;
        column = (column + float_lanes) % period;
    }
    return exceptions;
}

template <class Value, class Word>
Exceptions round(std::span<const Value> values, const Scaling& scaling, const Format& format, Word* codes) {
    const bool is_minifloat = format.kind == FormatKind::minifloat;
    if constexpr (sizeof(Word) == 1) {
        return is_minifloat ? round_to_bytes<MinifloatRounder, RoughMinifloatRounder>(values, scaling, format, codes)
                            : round_to_bytes<IntegerRounder, RoughIntegerRounder>(values, scaling, format, codes);
    } else {
        return is_minifloat ? round_with<MinifloatRounder>(values, scaling, format, codes)
                            : round_with<IntegerRounder>(values, scaling, format, codes);
    }
}

template <class Value>
constexpr RoundingKernels<Value> kernels_for{scale<Value>, round<Value, std::uint8_t>, round<Value, Code>};

const AllRoundingKernels* all_rounding_kernels() {
    static constexpr AllRoundingKernels kernels{kernels_for<std::int32_t>, kernels_for<float>, kernels_for<double>};
    return &kernels;
}

}  // namespace qboard::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace qboard::numeric {

const AllRoundingKernels& rounding_kernels() { return *QBOARD_DISPATCH(all_rounding_kernels)(); }

}  // namespace qboard::numeric
#endif
