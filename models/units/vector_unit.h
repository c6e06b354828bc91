#pragma once

#include "models/units/unit.h"

namespace qboard::units {

/// Elementwise functions, pools, softmax and norms.
class VectorUnit : public Unit {
public:
    explicit VectorUnit(const sc_core::sc_module_name& name) : Unit(name, isa::vector_queue) {}

private:
    isa::Exceptions execute(const isa::Operation& operation, isa::ChipMemory memory) override {
        if (const auto* unary = std::get_if<isa::Unary>(&operation)) return isa::execute(*unary, memory);
        if (const auto* binary = std::get_if<isa::Binary>(&operation)) return isa::execute(*binary, memory);
        if (const auto* where = std::get_if<isa::Where>(&operation)) return isa::execute(*where, memory);
        if (const auto* pool = std::get_if<isa::Pool>(&operation)) return isa::execute(*pool, memory);
        return isa::execute(std::get<isa::RowOperation>(operation), memory, row_totals_);
    }

    /// Of a row that comes in parts.
    numeric::RowTotals row_totals_;
};

}  // namespace qboard::units
