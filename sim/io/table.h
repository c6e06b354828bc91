#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/io/node.h"

namespace qboard::io {

/// The cells of a table as people save it: separated by commas, tabs or semicolons, padded with any spaces, perhaps
/// quoted. Comments from `#`, empty cells at a row's end, and empty rows are left out. An empty cell is null.
std::vector<Node::List> parse_table(std::string_view text, const std::string& source);

/// One CSV line, with its line end. Cells are quoted as needed, and text that a spreadsheet would run as a formula
/// stays text.
std::string csv_line(const std::vector<Node>& cells);

}  // namespace qboard::io
