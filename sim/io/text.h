#pragma once

#include <string>
#include <string_view>

namespace qboard::io {

/// The text with U+FFFD in place of each byte sequence that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// In single quotes for a message, and cut short if long.
std::string in_quotes(std::string_view text);

/// As one word of a POSIX shell's command, in quotes if it needs them.
std::string shell_word(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

inline constexpr std::string_view no_break_space = "\xC2\xA0";

}  // namespace qboard::io
