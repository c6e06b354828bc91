#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/io/node.h"

namespace qboard::io {

/// The cells of a table as people save it: separated by commas, tabs or semicolons, padded with any spaces, perhaps
/// quoted. Comments from `#`, empty cells at a row's end, and empty rows are left out. An empty cell is null.
std::vector<Node::List> parse_table(std::string_view text, const std::string& source);

}  // namespace qboard::io
