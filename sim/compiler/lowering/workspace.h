#pragma once

#include <cstdint>

#include "models/common/operand.h"

namespace qboard::compiler {

/// Equal buffers that tiles take in turn.
class Slots {
public:
    Slots() = default;
    Slots(std::uint32_t address, std::uint32_t size, std::uint32_t count)
        : address_(address), size_(size), count_(count) {}

    std::uint32_t next() {
        const std::uint32_t address = address_ + turn_ * size_;
        if (++turn_ == count_) turn_ = 0;
        return address;
    }

private:
    std::uint32_t address_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t count_ = 1;
    std::uint32_t turn_ = 0;
};

/// The scratchpad bytes that one job's tiles may take. Jobs fill it from opposite ends in turn, so that the
/// weights of one find room while the one before it still runs.
class Workspace {
public:
    Workspace(isa::Buffer bytes, bool from_top)
        : low_(bytes.address), high_(low_ + bytes.size - bytes.size % 8), from_top_(from_top) {}

    std::uint64_t free_bytes() const { return high_ - low_; }

    void turn_round() { from_top_ = !from_top_; }

    Slots take(std::uint64_t size, std::int64_t count) {
        const std::uint32_t total = size * count;
        const std::uint32_t address = from_top_ ? high_ -= total : (low_ += total) - total;
        return {address, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(count)};
    }

private:
    std::uint32_t low_;
    std::uint32_t high_;
    bool from_top_;
};

}  // namespace qboard::compiler
