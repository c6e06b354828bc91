#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace qboard::io {

/// Reads `12`, `+12`, `1_000`, `010` (ten), `0x1F`, `0o17` and `0b11`, of up to 64 bits and a sign.
std::optional<__int128_t> parse_whole_number(std::string_view text);

/// Reads those, and `1.5`, `.5`, `1e3`, `.inf` and `.nan`.
std::optional<double> parse_number(std::string_view text);

/// The fewest digits that read back to the same bits, with the point that YAML 1.1 readers need.
std::string real_text(double value);

}  // namespace qboard::io
