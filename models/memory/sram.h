#pragma once

#include <optional>

#include "models/fabric/protocol.h"
#include "models/memory/storage.h"

namespace qboard::memory {

/// An on-chip memory: the scratchpad or the accumulator. It grants each command all of its bytes.
class Sram : public fabric::Target {
public:
    /// Commands share the `banks`, for their `scratchpad_cycles`. Without that, each unit has a port of its own.
    Sram(const sc_core::sc_module_name& name, std::uint64_t size, bool keeps_bytes,
         std::optional<fabric::Resource> banks);

    /// None if it keeps none.
    std::span<std::byte> bytes() const { return storage_ ? storage_->bytes() : std::span<std::byte>(); }

private:
    void reserve(fabric::Transaction& transaction) override;

    std::optional<Storage> storage_;
    std::optional<fabric::Resource> banks_;
};

}  // namespace qboard::memory
