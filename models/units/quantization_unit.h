#pragma once

#include "models/units/format_controller.h"

namespace qboard::units {

/// Turns sums and floats into codes, and codes back into floats, with integer operations alone.
class QuantizationUnit : public Unit {
public:
    sc_core::sc_port<FormatTable> formats{"formats"};

    explicit QuantizationUnit(const sc_core::sc_module_name& name) : Unit(name, isa::quantizer_queue) {}

private:
    isa::Exceptions execute(const isa::Operation& operation, isa::ChipMemory memory) override {
        if (const auto* requantize = std::get_if<isa::Requantize>(&operation)) return isa::execute(*requantize, memory);
        isa::Convert convert = std::get<isa::Convert>(operation);
        if (convert.table_entry >= 0) {
            const numeric::Selection& chosen = formats->selection(convert.table_entry);
            if (chosen.format.bits != convert.output.format.bits) {
                throw isa::Fault("a conversion's width differs from that of its entry in the format table");
            }
            convert.output.format = chosen.format;
            convert.multiplier = numeric::multiplier_for(1 / chosen.step);
        }
        return isa::execute(convert, memory);
    }
};

}  // namespace qboard::units
