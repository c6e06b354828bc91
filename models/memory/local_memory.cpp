#include "models/memory/local_memory.h"

#include <fmt/core.h>

#include "models/common/fault.h"

namespace qboard::memory {

LocalMemory::LocalMemory(const sc_core::sc_module_name& name, fabric::Arbiter& arbiter, std::uint64_t size,
                         bool keeps_bytes)
    : MainMemory(name, arbiter), size_(size) {
    if (keeps_bytes) storage_.emplace(size);
}

std::span<std::byte> LocalMemory::bytes(std::uint64_t address, std::uint64_t size) {
    if (!storage_) throw isa::Fault("DRAM holds no bytes in timing mode");
    check_range(address, size);
    return size == 0 ? std::span<std::byte>() : storage_->bytes().subspan(address, size);
}

void LocalMemory::grant(fabric::Transaction& transaction) {
    check_range(transaction.address, transaction.size);
    if (storage_) transaction.bytes = bytes(transaction.address, transaction.size);
}

void LocalMemory::check_range(std::uint64_t address, std::uint64_t size) const {
    if (size == 0 || (size <= size_ && address <= size_ - size)) return;
    throw isa::Fault(fmt::format("{} bytes at address {} lie outside the DRAM's {}", size, address, size_));
}

}  // namespace qboard::memory
