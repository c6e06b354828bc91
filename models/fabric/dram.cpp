#include "models/fabric/dram.h"

#include <fmt/core.h>

namespace qboard::fabric {

Dram::Dram(const sc_core::sc_module_name& name, std::uint64_t size, bool keeps_bytes) : Target(name), size_(size) {
    if (keeps_bytes) storage_.emplace(size);
}

std::span<std::byte> Dram::bytes(std::uint64_t address, std::uint64_t size) {
    if (!storage_) throw isa::Fault("DRAM holds no bytes in timing mode");
    check_range(address, size);
    return size == 0 ? std::span<std::byte>() : storage_->bytes().subspan(address, size);
}

void Dram::b_transport(Transaction& transaction, sc_core::sc_time& /*delay*/) {
    const isa::HomeRange home = isa::home_range(*transaction.transfer);
    if (storage_) {
        isa::execute(*transaction.transfer, transaction.chip, bytes(home.address, home.size));
    } else {
        check_range(home.address, home.size);
    }
}

void Dram::check_range(std::uint64_t address, std::uint64_t size) const {
    if (size == 0 || (size <= size_ && address <= size_ - size)) return;
    throw isa::Fault(fmt::format("{} bytes at address {} lie outside the DRAM's {}", size, address, size_));
}

}  // namespace qboard::fabric
