#include "models/checksum_unit/datapath.h"

#include <cstdint>
#include <cstring>

namespace qboard::isa {

void execute(const Checksum& command, ChipMemory memory) {
    std::uint32_t sum = 0;
    for (const std::byte byte : bytes_of(memory, command.bytes, 0, "input")) sum += static_cast<std::uint32_t>(byte);
    std::memcpy(bytes_of(memory, command.sum, sizeof sum, "sum").data(), &sum, sizeof sum);
}

void check_sizes(const Checksum& command, ChipMemory memory) {
    bytes_of(memory, command.bytes, 0, "input");
    bytes_of(memory, command.sum, sizeof(std::uint32_t), "sum");
}

}  // namespace qboard::isa
