#include "models/numeric/product_kernels.h"

#include <cstring>

#include "models/numeric/scratch.h"
#include "models/numeric/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numeric/product_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace qboard::numeric::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Two vectors of sums for each of this many pixels fill the registers, less those for the operands.
constexpr std::size_t block_pixels = HWY_TARGET == HWY_AVX3 ? 8 : 6;

template <class Sum>
constexpr std::size_t lanes = hn::MaxLanes(hn::ScalableTag<Sum>());

/// One lane for each source element.
template <class D, class Source>
HWY_INLINE hn::Vec<D> load_widened(D d, const Source* source) {
    if constexpr (std::is_same_v<Source, hn::TFromD<D>>) {
        return hn::LoadU(d, source);
    } else {
        return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Source, D>(), source));
    }
}

/// An integer lane holds all the terms of a step.
template <class Level, class D, class V>
HWY_INLINE V multiply_add(D d, V a, V b, V sum) {
    if constexpr (std::is_floating_point_v<Level>) {
        return hn::MulAdd(a, b, sum);
    } else if constexpr (sizeof(Level) == 1) {
        // Unsigned times signed bytes, without saturation. Highway 1.0 has no such operation.
        asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
        return sum;
    } else {
#if HWY_TARGET == HWY_SCALAR
        const auto term = [&](int shift) {
            return static_cast<std::uint32_t>(static_cast<std::int16_t>(hn::GetLane(a) >> shift) *
                                              static_cast<std::int16_t>(hn::GetLane(b) >> shift));
        };
        return hn::Add(sum, hn::Set(d, static_cast<std::int32_t>(term(0) + term(16))));
#else
        const hn::Repartition<std::int16_t, D> halves;
        V second = hn::Zero(d);
        const V first =
            hn::ReorderWidenMulAccumulate(d, hn::BitCast(halves, a), hn::BitCast(halves, b), hn::Zero(d), second);
        return hn::Add(sum, hn::RearrangeToOddPlusEven(first, second));
#endif
    }
}

/// Some columns of a product, with their weights laid out as [step][vector].
template <class Level>
struct Panel {
    const Level* input;
    const SumOf<Level>* weights;
    SumOf<Level>* sums;
    /// Bytes only: what their origin adds to each column's sum.
    const SumOf<Level>* excess;
    std::span<const Step> steps;
    std::size_t columns;
    std::size_t stride;
    bool accumulates;
};

template <std::size_t vectors, class Level, class Weight, class Sum>
void pack_weights(const Weight* weights, std::size_t stride, std::span<const Step> steps, Sum* HWY_RESTRICT packed) {
    const hn::ScalableTag<Sum> d;
    for (const Step step : steps) {
        const Weight* row = weights + step.weight_row * stride;
        for (std::size_t v = 0; v < vectors; ++v, row += lanes<Sum>, packed += lanes<Sum>) {
            if constexpr (std::is_integral_v<Sum>) {
                constexpr int bits = 8 * sizeof(Level);
                auto terms = hn::Zero(d);
                for (std::uint32_t term = 0; term < terms_per_step<Level> && term < step.terms; ++term) {
                    const auto mask = static_cast<Sum>(((1U << bits) - 1) << (term * bits));
                    terms = hn::OrAnd(terms, hn::ShiftLeftSame(load_widened(d, row + term * stride), term * bits),
                                      hn::Set(d, mask));
                }
                hn::Store(terms, d, packed);
            } else {
                hn::Store(hn::LoadU(d, row), d, packed);
            }
        }
    }
}

template <std::size_t vectors, class Sum>
void multiply_origin(std::uint8_t origin, const Sum* packed, std::size_t steps, Sum* sums) {
    const hn::ScalableTag<Sum> d;
    const auto origins = hn::Set(d, static_cast<Sum>(origin * 0x01010101U));
    for (std::size_t v = 0; v < vectors; ++v) {
        auto total = hn::Zero(d);
        for (std::size_t step = 0; step < steps; ++step)
            total =
                multiply_add<std::uint8_t>(d, origins, hn::Load(d, packed + (step * vectors + v) * lanes<Sum>), total);
        hn::Store(total, d, sums + v * lanes<Sum>);
    }
}

/// The micro-kernel. It reads each window where it lies in the input, so nothing is copied for a tap.
template <std::size_t pixels, std::size_t vectors, bool is_depthwise, class Level>
HWY_INLINE void multiply_block(const Panel<Level>& panel, const std::uint32_t* pixel_offsets, SumOf<Level>* sums) {
    using Sum = SumOf<Level>;
    const hn::ScalableTag<Sum> d;
    const std::size_t stride = panel.stride;
    const Level* inputs[pixels];
    hn::Vec<decltype(d)> totals[pixels][vectors];
    HWY_UNROLL(8)
    for (std::size_t p = 0; p < pixels; ++p) {
        inputs[p] = panel.input + pixel_offsets[p];
        for (std::size_t v = 0; v < vectors; ++v) {
            totals[p][v] = panel.accumulates ? hn::LoadU(d, sums + p * stride + v * lanes<Sum>) : hn::Zero(d);
            if constexpr (sizeof(Level) == 1)
                totals[p][v] = hn::Sub(totals[p][v], hn::Load(d, panel.excess + v * lanes<Sum>));
        }
    }

    const Sum* weights = panel.weights;
    for (const Step& step : panel.steps) {
        const std::size_t offset = step.input_offset;
        HWY_UNROLL(8)
        for (std::size_t p = 0; p < pixels; ++p) {
            Sum shared{};
            if constexpr (!is_depthwise) std::memcpy(&shared, inputs[p] + offset, sizeof shared);
            for (std::size_t v = 0; v < vectors; ++v) {
                const auto levels =
                    is_depthwise ? load_widened(d, inputs[p] + offset + v * lanes<Sum>) : hn::Set(d, shared);
                totals[p][v] = multiply_add<Level>(d, levels, hn::Load(d, weights + v * lanes<Sum>), totals[p][v]);
            }
        }
        weights += vectors * lanes<Sum>;
    }

    constexpr std::size_t last = (vectors - 1) * lanes<Sum>;
    const bool is_ragged = panel.columns < vectors * lanes<Sum>;
    const auto kept = hn::FirstN(d, panel.columns - last);
    HWY_UNROLL(8)
    for (std::size_t p = 0; p < pixels; ++p, sums += stride) {
        if constexpr (vectors == 2) hn::StoreU(totals[p][0], d, sums);
        is_ragged ? hn::BlendedStore(totals[p][vectors - 1], kept, d, sums + last)
                  : hn::StoreU(totals[p][vectors - 1], d, sums + last);
    }
}

template <std::size_t vectors, bool is_depthwise, class Level>
HWY_NOINLINE void multiply_panel(const Panel<Level> panel, std::span<const std::uint32_t> pixels) {
    std::size_t p = 0;
    if constexpr (!is_depthwise && HWY_TARGET != HWY_SCALAR) {
        for (; p + block_pixels <= pixels.size(); p += block_pixels) {
            multiply_block<block_pixels, vectors, false>(panel, &pixels[p], panel.sums + p * panel.stride);
        }
    }
    for (; p + 4 <= pixels.size(); p += 4) {
        multiply_block<4, vectors, is_depthwise>(panel, &pixels[p], panel.sums + p * panel.stride);
    }
    for (; p < pixels.size(); ++p)
        multiply_block<1, vectors, is_depthwise>(panel, &pixels[p], panel.sums + p * panel.stride);
}

template <std::size_t vectors, class Level, class Weight>
void multiply_columns(const Product<Level, Weight>& product, std::size_t first, SumOf<Level>* packed) {
    pack_weights<vectors, Level>(product.weights + first, product.stride, product.steps, packed);
    HWY_ALIGN SumOf<Level> excess[vectors * lanes<SumOf<Level>>] = {};
    if constexpr (sizeof(Level) == 1) {
        if (product.origin != 0) multiply_origin<vectors>(product.origin, packed, product.steps.size(), excess);
    }
    const Panel<Level> panel{.input = product.input + (product.is_depthwise ? first : 0),
                             .weights = packed,
                             .sums = product.sums + first,
                             .excess = excess,
                             .steps = product.steps,
                             .columns = HWY_MIN(product.columns - first, vectors * lanes<SumOf<Level>>),
                             .stride = product.stride,
                             .accumulates = product.accumulates};
    if constexpr (sizeof(Level) > 1) {
        if (product.is_depthwise) return multiply_panel<vectors, true>(panel, product.pixels);
    }
    multiply_panel<vectors, false>(panel, product.pixels);
}

template <class Level, class Weight>
void multiply(const Product<Level, Weight>& product) {
    using Sum = SumOf<Level>;
    thread_local Scratch scratch;
    Sum* packed = scratch.take<Sum>(product.steps.size() * 2 * lanes<Sum>).data();
    std::size_t first = 0;
    for (; first + lanes<Sum> < product.columns; first += 2 * lanes<Sum>) multiply_columns<2>(product, first, packed);
    if (first < product.columns) multiply_columns<1>(product, first, packed);
}

const ProductKernels* all_product_kernels() {
    static constexpr ProductKernels kernels{{
#if HWY_TARGET == HWY_AVX3
        multiply<std::uint8_t, std::int8_t>, multiply<std::uint8_t, std::int16_t>,
#else
        nullptr, nullptr,
#endif
        multiply<std::int16_t, std::int8_t>, multiply<std::int16_t, std::int16_t>, multiply<float, float>,
        multiply<double, double>}};
    return &kernels;
}

}  // namespace qboard::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace qboard::numeric {

const ProductKernels& product_kernels() { return *QBOARD_DISPATCH(all_product_kernels)(); }

}  // namespace qboard::numeric
#endif
