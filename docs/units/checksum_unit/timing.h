#pragma once

#include <cmath>
#include <tuple>

#include "models/checksum_unit/commands.h"
#include "models/checksum_unit/config.h"
#include "models/common/meter.h"

namespace qboard::cost {

/// An adder for each lane, and nothing else.
struct ChecksumTiming {
    using Commands = std::tuple<isa::Checksum>;
    static ChecksumTiming of(const auto& board) { return {board.checksum}; }

    ChecksumConfig config;

    void price(const isa::Checksum& command, Meter& meter) const {
        meter.read(isa::Role::input, command.bytes.size);
        meter.write(command.sum.size);
        meter.charge(command.bytes.size * meter.circuits.technology.int32_add_pj);
        meter.cost.cycles = std::ceil(command.bytes.size / real(config.lanes));
    }

    double area_um2(const Circuits& circuits) const { return real(config.lanes) * circuits.technology.int32_add_um2; }
};

}  // namespace qboard::cost
