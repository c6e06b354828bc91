#pragma once

#include <unordered_map>

#include "models/units/unit.h"

namespace qboard::units {

/// The formats and steps that the controller has chosen.
class FormatTable : public virtual sc_core::sc_interface {
public:
    virtual bool has(std::uint32_t entry) const = 0;
    /// Throws `isa::Fault` for an entry that no `Select` has written.
    virtual const numeric::Selection& selection(std::uint32_t entry) const = 0;
};

/// Gathers statistics from the floats that it reads, and chooses a format and a step from them.
class FormatController : public Unit, public FormatTable {
public:
    explicit FormatController(const sc_core::sc_module_name& name) : Unit(name, isa::controller_queue) {}

    bool has(std::uint32_t entry) const override { return table_.contains(entry); }
    const numeric::Selection& selection(std::uint32_t entry) const override;

    /// Forgets its statistics and its table.
    void reset();

private:
    isa::Exceptions execute(const isa::Operation& operation, isa::ChipMemory memory) override;

    isa::ControllerState state_;
    std::unordered_map<std::uint32_t, numeric::Selection> table_;
};

}  // namespace qboard::units
