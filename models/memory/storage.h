#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace qboard::memory {

/// Zeroed bytes that cost host memory only once written. A forked process shares them until it writes.
class Storage {
public:
    explicit Storage(std::uint64_t size);
    ~Storage();
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;

    std::span<std::byte> bytes() const { return bytes_; }

private:
    std::span<std::byte> bytes_;
};

}  // namespace qboard::memory
