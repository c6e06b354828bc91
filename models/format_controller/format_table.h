#pragma once

#include <cstdint>
#include <systemc>

#include "models/numeric/selection.h"

namespace qboard::units {

/// The formats and steps that the controller has chosen.
class FormatTable : public virtual sc_core::sc_interface {
public:
    virtual bool has(std::uint32_t entry) const = 0;
    /// Throws `isa::Fault` for an entry that no `Select` has written.
    virtual const numeric::Selection& selection(std::uint32_t entry) const = 0;
};

}  // namespace qboard::units
