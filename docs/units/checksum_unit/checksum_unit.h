#pragma once

#include "models/checksum_unit/timing.h"
#include "models/fabric/unit.h"

namespace qboard::units {

/// Adds up bytes of the scratchpad, `lanes` at a time.
class ChecksumUnit : public Unit<ChecksumUnit, cost::ChecksumTiming> {
public:
    InitiatorSocket scratchpad{"scratchpad"};

    using Unit::Unit;

private:
    friend Unit;
    void run(const isa::Checksum& command);
};

}  // namespace qboard::units
