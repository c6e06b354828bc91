#pragma once

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace qboard::test {

/// The first seed of a property test and their number. QBOARD_TEST_SEEDS=FIRST,COUNT widens a search.
inline std::pair<int, int> seeds(int usual) {
    std::pair range{0, usual};
    if (const char* text = std::getenv("QBOARD_TEST_SEEDS")) std::sscanf(text, "%d,%d", &range.first, &range.second);
    return range;
}

}  // namespace qboard::test
