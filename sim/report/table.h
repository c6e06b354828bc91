#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/io/node.h"

namespace qboard::report {

/// Aligned columns for a terminal.
class Table {
public:
    /// One letter for each column: `l` to align it left, `r` to align it right.
    explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}

    void add(std::vector<std::string> cells);
    std::string text() const;

private:
    std::string alignment_;
    std::vector<std::vector<std::string>> rows_;
};

/// Such as "1,234,567".
std::string with_commas(std::int64_t number);

/// A whole number with commas, and any other to five digits.
std::string figure_text(const io::Node& number);

/// Users' text with its control characters replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace qboard::report
