#pragma once

#include "models/common/command_parts.h"

namespace qboard::isa {

/// Writes the sum of some bytes as a 32-bit word.
struct Checksum {
    static constexpr Opcode opcode{200, "checksum"};

    Buffer bytes;
    Buffer sum;
};
QBOARD_FIELDS(Checksum, bytes, sum);

inline void list_accesses(const Checksum& command, Accesses& accesses) {
    accesses.read(command.bytes);
    accesses.add({.buffer = command.sum, .writes = true});
}

void check_sizes(const Checksum& command, ChipMemory memory);

}  // namespace qboard::isa
