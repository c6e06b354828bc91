#pragma once

#include <optional>

#include "models/fabric/protocol.h"
#include "models/fabric/storage.h"

namespace qboard::fabric {

/// Main memory's contents. Its time is part of each transaction's cost, which the interconnect has already spent.
class Dram : public Target {
public:
    Dram(const sc_core::sc_module_name& name, std::uint64_t size, bool keeps_bytes);

    /// The host's view. Throws `isa::Fault` for a range outside the memory, or if it keeps no bytes.
    std::span<std::byte> bytes(std::uint64_t address, std::uint64_t size);

private:
    void b_transport(Transaction& transaction, sc_core::sc_time& delay) override;
    void check_range(std::uint64_t address, std::uint64_t size) const;

    std::uint64_t size_;
    std::optional<Storage> storage_;
};

}  // namespace qboard::fabric
