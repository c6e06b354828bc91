#pragma once

#include <optional>

#include "models/isa/execute.h"

// Commands as a host writes them to memory.
namespace qboard::isa {

inline constexpr std::uint8_t encoding_version = 1;

using Record = std::array<std::byte, 256>;

Record encode(const Command& command);
Record end_of_program();

/// Nothing at the end of a program. Throws `Fault` unless every field has one of its values and every spare byte is 0.
std::optional<Command> decode(const Record& record);

/// Throws `Fault` unless the operation is safe to price and to execute, whatever the memories hold. A board takes that
/// for granted of the compiler's commands, and checks those from outside.
void validate(const Operation& operation, ChipMemory memory);

}  // namespace qboard::isa
