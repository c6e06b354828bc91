#pragma once

#include <map>

#include "sim/compiler/schedule.h"

namespace qboard::compiler {

/// Finds the mapping of a Conv, Dense or MatMul that best meets the board's objective, in the layer's workspace and
/// with its operands where the schedule has them. It remembers its answers, since networks repeat their layers.
class Mapper {
public:
    explicit Mapper(const Context& context) : context_(context) {}

    /// None if not even the smallest tile fits.
    std::optional<Mapping> search(graph::LayerId id);

    /// The best loop order and buffering for one tile size, which is far quicker than a search.
    std::optional<Mapping> adapt(graph::LayerId id, const Mapping& mapping) const;

    /// Says what the layer's smallest tile needs.
    [[noreturn]] void refuse(graph::LayerId id) const;

private:
    const Context& context_;
    std::map<std::vector<std::int64_t>, std::optional<Mapping>> answers_;
};

/// What the mapper makes least: cycles, picojoules, or their product.
double objective_of(cost::Objective objective, double cycles, double energy_pj);

}  // namespace qboard::compiler
