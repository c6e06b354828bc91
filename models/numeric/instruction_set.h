#pragma once

#include <cstdint>
#include <vector>

// Which vector instructions the kernels use. Highway's own detection lies in its shared library, whose loading times
// the processor's clock for longer than a small network takes to simulate.
namespace qboard::numeric {

/// Each includes those before it. The baseline is what the build may take for granted, such as NEON on AArch64.
enum class InstructionSet : std::uint8_t { baseline, avx2, avx512, avx512_vnni };

/// Those that this processor runs, the best last.
std::vector<InstructionSet> supported_instruction_sets();

/// The one in use. It starts as the best, and may be set to any that is supported: results are the same.
InstructionSet& instruction_set();

#ifdef __x86_64__
template <class Loops>
[[gnu::target("avx2,bmi2"), gnu::flatten]] auto on_avx2(Loops loops) {
    return loops();
}

template <class Loops>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,bmi2"), gnu::flatten]] auto on_avx512(Loops loops) {
    return loops();
}
#endif

/// Runs plain loops as the compiler vectorizes them for the instruction set in use. They should capture by value.
template <class Loops>
auto vectorized(Loops loops) {
#ifdef __x86_64__
    if (instruction_set() >= InstructionSet::avx512) return on_avx512(loops);
    if (instruction_set() == InstructionSet::avx2) return on_avx2(loops);
#endif
    return loops();
}

}  // namespace qboard::numeric
