#pragma once

#include <cstdint>
#include <vector>

namespace qboard::compiler {

struct ByteRange {
    std::uint64_t address = 0;
    std::uint64_t size = 0;

    std::uint64_t end() const { return address + size; }
};

/// What is left of a memory, by rising address.
class FreeRanges {
public:
    explicit FreeRanges(std::uint64_t bytes) : ranges_{{0, bytes}} {}

    const std::vector<ByteRange>& ranges() const { return ranges_; }
    /// Empty if nothing is left.
    ByteRange largest() const;
    /// The range may already be taken, in whole or in part.
    void take(ByteRange taken);
    void give_back(ByteRange freed);

private:
    std::vector<ByteRange> ranges_;
};

}  // namespace qboard::compiler
