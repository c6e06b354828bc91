#include "models/numeric/instruction_set.h"

namespace qboard::numeric {

std::vector<InstructionSet> supported_instruction_sets() {
    std::vector sets{InstructionSet::baseline};
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return sets;
    sets.push_back(InstructionSet::avx2);
    if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512bw"))
        return sets;
    sets.push_back(InstructionSet::avx512);
    if (__builtin_cpu_supports("avx512vnni")) sets.push_back(InstructionSet::avx512_vnni);
#endif
    return sets;
}

InstructionSet& instruction_set() {
    static InstructionSet in_use = supported_instruction_sets().back();
    return in_use;
}

}  // namespace qboard::numeric
