#pragma once

#include <optional>

#include "models/memory/main_memory.h"
#include "models/memory/storage.h"

namespace qboard::memory {

/// The memory of a board that stands alone, with its bytes in the host's own.
class LocalMemory : public MainMemory {
public:
    LocalMemory(const sc_core::sc_module_name& name, fabric::Arbiter& arbiter, std::uint64_t size, bool keeps_bytes);

    /// The host's view. Throws `isa::Fault` for a range outside the memory, or if it keeps no bytes.
    std::span<std::byte> bytes(std::uint64_t address, std::uint64_t size);

private:
    void grant(fabric::Transaction& transaction) override;
    void check_range(std::uint64_t address, std::uint64_t size) const;

    std::uint64_t size_;
    std::optional<Storage> storage_;
};

}  // namespace qboard::memory
