#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace qboard::io {

/// How an array file stores one number.
struct ElementType {
    enum class Kind : std::uint8_t { signed_integer, unsigned_integer, ieee_float, brain_float };

    Kind kind = Kind::ieee_float;
    /// 1, 2, 4 or 8; an IEEE float may also be as wide as `long double`.
    std::size_t bytes = 4;
    bool is_big_endian = false;
};

/// Converts consecutive elements, which need no alignment.
void decode_elements(const ElementType& type, const std::byte* source, std::span<float> values);
void decode_elements(const ElementType& type, const std::byte* source, std::span<double> values);

/// The size of an array, unless that overflows.
std::optional<std::size_t> array_bytes(const ElementType& type, const std::vector<std::int64_t>& shape);

}  // namespace qboard::io
