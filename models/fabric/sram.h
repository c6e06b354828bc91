#pragma once

#include <optional>

#include "models/fabric/arbiter.h"
#include "models/fabric/protocol.h"
#include "models/fabric/storage.h"

namespace qboard::fabric {

/// An on-chip memory. Units reach its bytes through a direct pointer, and pay for them with a transaction.
class Sram : public Target {
public:
    Sram(const sc_core::sc_module_name& name, std::uint64_t size, bool keeps_bytes, Arbiter& arbiter);

    /// None if it keeps none.
    std::span<std::byte> bytes() const { return storage_ ? storage_->bytes() : std::span<std::byte>(); }

private:
    void b_transport(Transaction& transaction, sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(Transaction& transaction, tlm::tlm_dmi& grant) override;

    std::optional<Storage> storage_;
    Arbiter& arbiter_;
};

}  // namespace qboard::fabric
