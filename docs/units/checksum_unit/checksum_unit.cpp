#include "models/checksum_unit/checksum_unit.h"

#include "models/checksum_unit/datapath.h"

namespace qboard::units {

void ChecksumUnit::run(const isa::Checksum& command) {
    if (const auto memory = spend(command, scratchpad)) isa::execute(command, *memory);
}

}  // namespace qboard::units
