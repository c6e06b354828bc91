#pragma once

#include "models/units/unit.h"

namespace qboard::units {

/// The systolic arrays. They multiply scratchpad tiles into exact sums in the accumulator memory.
class MacArray : public Unit {
public:
    explicit MacArray(const sc_core::sc_module_name& name) : Unit(name, isa::mac_queue) {}

private:
    isa::Exceptions execute(const isa::Operation& operation, isa::ChipMemory memory) override {
        isa::execute(std::get<isa::Multiply>(operation), memory);
        return {};
    }
};

}  // namespace qboard::units
