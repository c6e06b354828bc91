#pragma once

#include "models/numeric/instruction_set.h"

// Comes before any Highway header. Each further target would cost build time and serve few hosts.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

/// The version of a Highway function for the instruction set in use.
#define QBOARD_DISPATCH(function)                                                                \
    ::qboard::numeric::version_in_use(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_AVX2(function), \
                                      HWY_CHOOSE_AVX3(function))

namespace qboard::numeric {

/// A version is null where the build has left its target out.
template <class Function>
Function version_in_use(Function baseline, std::type_identity_t<Function> avx2, std::type_identity_t<Function> avx512) {
    if (avx512 != nullptr && instruction_set() >= InstructionSet::avx512) return avx512;
    return avx2 != nullptr && instruction_set() >= InstructionSet::avx2 ? avx2 : baseline;
}

}  // namespace qboard::numeric
