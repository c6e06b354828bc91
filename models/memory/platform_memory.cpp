#include "models/memory/platform_memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/threads.h"

namespace qboard::memory {

void PlatformMemory::grant(fabric::Transaction& transaction) {
    if (transaction.size != 0 && transaction.address + transaction.size > window.bytes) {
        throw fabric::AddressFault(fmt::format("{} bytes at address {} lie outside the memory window's {}",
                                               transaction.size, transaction.address, window.bytes),
                                   window.base + std::max(transaction.address, window.bytes));
    }
    transaction.needs_bursts = true;
}

void PlatformMemory::move(fabric::Transaction& transaction, sc_core::sc_time& delay) {
    const std::uint64_t address = window.base + transaction.address;
    const std::span<std::byte> bytes = transaction.bytes;
    if (transaction.kind == fabric::Transaction::Kind::read)
        return bus_.transport(tlm::TLM_READ_COMMAND, address, bytes, delay);

    const auto merge_and_write = [&] {
        keep_bits(address, transaction.kept_of_first, bytes.front(), delay);
        keep_bits(address + bytes.size() - 1, transaction.kept_of_last, bytes.back(), delay);
        bus_.transport(tlm::TLM_WRITE_COMMAND, address, bytes, delay);
    };
    if ((transaction.kept_of_first | transaction.kept_of_last) == std::byte{}) return merge_and_write();
    shared_bytes_.lock();
    const std::exception_ptr fault = fabric::caught_from(merge_and_write);
    shared_bytes_.unlock();
    if (fault) std::rethrow_exception(fault);
}

void PlatformMemory::keep_bits(std::uint64_t address, std::byte mask, std::byte& byte, sc_core::sc_time& delay) {
    if (mask == std::byte{}) return;
    std::byte stored{};
    bus_.transport(tlm::TLM_READ_COMMAND, address, {&stored, 1}, delay);
    byte = (stored & mask) | (byte & ~mask);
}

}  // namespace qboard::memory
