#pragma once

#include <unordered_map>

#include "models/units/unit.h"

namespace qboard::units {

/// The formats and steps that the controller has chosen.
class FormatTable : public virtual sc_core::sc_interface {
public:
    /// Throws `isa::Fault` for an entry that no `Select` has written.
    virtual const numeric::Selection& selection(std::uint32_t entry) const = 0;
};

/// Gathers statistics from the floats that it reads, and chooses a format and a step from them.
class FormatController : public Unit, public FormatTable {
public:
    explicit FormatController(const sc_core::sc_module_name& name) : Unit(name, isa::controller_queue) {}

    const numeric::Selection& selection(std::uint32_t entry) const override;

private:
    isa::Exceptions execute(const isa::Operation& operation, isa::ChipMemory memory) override;

    isa::ControllerState state_;
    std::unordered_map<std::uint32_t, numeric::Selection> table_;
};

}  // namespace qboard::units
