#pragma once

#include <array>
#include <vector>

#include "models/fabric/arbiter.h"
#include "models/fabric/platform_bus.h"
#include "models/fabric/protocol.h"

namespace qboard::fabric {

/// The part of a platform's memory that commands address, from 0.
struct MemoryWindow {
    std::uint64_t base = 0;
    std::uint64_t bytes = 0;
};

/// Joins the DMA channels to a platform's memory, in place of `Interconnect` and `Dram`. A transfer's bursts go out
/// while the board's own model of it runs, and it ends when both have.
class Bridge : public Target {
public:
    MemoryWindow window;

    Bridge(const sc_core::sc_module_name& name, int channels, Arbiter& arbiter, Clock clock, PlatformBus& bus);

private:
    struct Channel {
        /// Null while it has no bursts to send.
        const Transaction* transaction = nullptr;
        std::exception_ptr fault;
        sc_core::sc_event changed;
        std::vector<std::byte> run_bytes;
    };

    void b_transport(Transaction& transaction, sc_core::sc_time& delay) override;
    void serve(Channel& channel);
    void move(Channel& channel);
    void store(const isa::Transfer& run, isa::ChipMemory chip, std::span<std::byte> bytes, sc_core::sc_time& delay);

    Arbiter& arbiter_;
    Clock clock_;
    PlatformBus& bus_;
    std::array<Channel, isa::max_dma_channels> channels_;
    /// Held from reading a byte that a store fills in part until it is written back.
    sc_core::sc_mutex shared_bytes_{"shared_bytes"};
};

}  // namespace qboard::fabric
