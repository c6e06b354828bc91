#pragma once

#include <array>

#include "models/isa/command.h"

namespace qboard::isa {

enum class Memory : std::uint8_t { scratchpad, accumulator };

struct Access {
    Buffer buffer;
    Memory memory = Memory::scratchpad;
    bool writes = false;
    /// A transfer's home in the scratchpad. It is a bounding range, so two such writes are taken to be apart.
    bool is_home = false;
};

/// The on-chip ranges that an operation touches. The compiler orders commands by it, and the board checks them by it.
class Footprint {
public:
    explicit Footprint(const Operation& operation);

    const Access* begin() const { return accesses_.data(); }
    const Access* end() const { return accesses_.data() + count_; }

private:
    std::array<Access, 8> accesses_;
    int count_ = 0;
};

}  // namespace qboard::isa
