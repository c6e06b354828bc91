#pragma once

#include <string>

#include "sim/io/node.h"

namespace qboard::report {

/// A report as people read it: a row for each layer, then the totals.
std::string summary_text(const io::Node& report);

/// The contents of `layers.csv`.
std::string layers_csv(const io::Node& report);

}  // namespace qboard::report
