#pragma once

#include <map>

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// Finds the mapping of a Conv, Dense or MatMul that best meets the board's objective. It remembers its answers, since
/// networks repeat their layers.
class Mapper {
public:
    explicit Mapper(const Context& context) : context_(context) {}

    /// None if not even the smallest tile fits.
    std::optional<Mapping> search(graph::LayerId id);

private:
    /// Equal for layers that have the same answer.
    std::vector<std::int64_t> question(graph::LayerId id) const;

    const Context& context_;
    std::map<std::vector<std::int64_t>, std::optional<Mapping>> answers_;
};

}  // namespace qboard::compiler
