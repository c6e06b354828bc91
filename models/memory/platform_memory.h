#pragma once

#include "models/fabric/platform_bus.h"
#include "models/memory/main_memory.h"

namespace qboard::memory {

/// The part of a platform's memory that commands address, from 0.
struct MemoryWindow {
    std::uint64_t base = 0;
    std::uint64_t bytes = 0;
};

/// The memory of a platform around the board. It turns the DMA's reads and writes into the base protocol's.
class PlatformMemory : public MainMemory {
public:
    MemoryWindow window;

    PlatformMemory(const sc_core::sc_module_name& name, fabric::Arbiter& arbiter, fabric::PlatformBus& bus)
        : MainMemory(name, arbiter), bus_(bus) {}

private:
    void grant(fabric::Transaction& transaction) override;
    void move(fabric::Transaction& transaction, sc_core::sc_time& delay) override;
    void keep_bits(std::uint64_t address, std::byte mask, std::byte& byte, sc_core::sc_time& delay);

    fabric::PlatformBus& bus_;
    /// Held from reading a byte that a write fills in part until it is written back.
    sc_core::sc_mutex shared_bytes_{"shared_bytes"};
};

}  // namespace qboard::memory
