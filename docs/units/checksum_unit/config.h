#pragma once

#include <cstdint>

namespace qboard::cost {

struct ChecksumConfig {
    /// Bytes added in a cycle.
    std::int64_t lanes = 16;
};

}  // namespace qboard::cost
