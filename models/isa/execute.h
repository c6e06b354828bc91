#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>

#include "models/isa/command.h"
#include "models/numeric/scratch.h"
#include "models/numeric/tile.h"

// What each command does to bytes. Nothing here knows about time.
namespace qboard::isa {

/// A command that cannot run: a range outside its memory, an index outside its table, a hazard, a deadlock.
class Fault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An index outside its table, which comes from a run's data and not from its program.
class IndexFault : public Fault {
public:
    using Fault::Fault;
};

/// Host bytes behind each accumulator word, enough for any `SumType`. A buffer holds its sums densely from its start.
inline constexpr std::size_t accumulator_word_bytes = 16;

/// Every memory keeps this many spare bytes past its end, so that kernels may read whole vectors.
inline constexpr std::size_t memory_slack_bytes = numeric::kernel_slack_bytes;

struct ChipMemory {
    std::span<std::byte> scratchpad;
    /// Aligned to a word.
    std::span<std::byte> accumulator;
};

using Exceptions = numeric::Exceptions;

/// The format controller's registers.
struct ControllerState {
    numeric::Statistics statistics;
    float peak = 0;
};

/// `home` is the transfer's `home_range`.
void execute(const Transfer& command, ChipMemory memory, std::span<std::byte> home);
void execute(const Multiply& command, ChipMemory memory);
Exceptions execute(const Requantize& command, ChipMemory memory);
/// The unit has already put any table entry into the command.
Exceptions execute(const Convert& command, ChipMemory memory);
void execute(const Inspect& command, ChipMemory memory, ControllerState& state);
numeric::Selection execute(const Select& command, ControllerState& state);
Exceptions execute(const Unary& command, ChipMemory memory);
Exceptions execute(const Binary& command, ChipMemory memory);
Exceptions execute(const Where& command, ChipMemory memory);
Exceptions execute(const Pool& command, ChipMemory memory);
Exceptions execute(const RowOperation& command, ChipMemory memory, numeric::RowTotals& totals);

}  // namespace qboard::isa
