#include "models/memory/sram.h"

namespace qboard::memory {

Sram::Sram(const sc_core::sc_module_name& name, std::uint64_t size, bool keeps_bytes,
           std::optional<fabric::Resource> banks)
    : Target(name), banks_(banks) {
    if (keeps_bytes) storage_.emplace(size);
}

void Sram::reserve(fabric::Transaction& transaction) {
    if (banks_) transaction.flow->claim(*banks_, transaction.cost->scratchpad_cycles);
    transaction.bytes = bytes();
}

}  // namespace qboard::memory
