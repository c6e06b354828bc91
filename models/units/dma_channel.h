#pragma once

#include "models/units/unit.h"

namespace qboard::units {

/// Moves strided tiles between the scratchpad and a tensor's home, in DRAM or on chip. It generates padding itself.
class DmaChannel : public Unit {
public:
    fabric::InitiatorSocket bus{"bus"};

    DmaChannel(const sc_core::sc_module_name& name, int channel) : Unit(name, isa::first_dma_queue + channel) {}

private:
    isa::Exceptions perform(const isa::Operation& operation, fabric::Transaction& transaction) override {
        transaction.transfer = &std::get<isa::Transfer>(operation);
        if (transaction.transfer->space == isa::Space::scratchpad) return Unit::perform(operation, transaction);
        bus.transport(transaction);
        return {};
    }

    isa::Exceptions execute(const isa::Operation& operation, isa::ChipMemory memory) override {
        const auto& copy = std::get<isa::Transfer>(operation);
        const isa::HomeRange home = isa::home_range(copy);
        isa::execute(copy, memory, memory.scratchpad.subspan(home.size == 0 ? 0 : home.address, home.size));
        return {};
    }
};

}  // namespace qboard::units
