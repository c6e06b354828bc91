#pragma once

#include "tests/sim/runtime/random_network.h"

namespace qboard::test {

/// The YAML of a network of at least `layers` layers, made of the blocks that today's vision networks have: residuals,
/// inverted bottlenecks, squeeze-excite, split and concat, U-turns, atrous branches, pixel shuffles and attention.
/// Its images have about `side` pixels a side, and its channels come in multiples of `width`.
std::string random_vision_network(Random& random, int layers, std::int64_t side, std::int64_t width);

}  // namespace qboard::test
