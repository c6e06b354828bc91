#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace qboard::explore {

/// The rows of `scores`, each `width` long, that no other row beats: is as low everywhere, and lower somewhere. They
/// come sorted by their scores, and equal rows by their numbers.
std::vector<std::size_t> pareto_front(std::span<const double> scores, std::size_t width);

}  // namespace qboard::explore
