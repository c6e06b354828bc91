#include "models/units/format_controller.h"

#include <fmt/core.h>

namespace qboard::units {

const numeric::Selection& FormatController::selection(std::uint32_t entry) const {
    const auto found = table_.find(entry);
    if (found == table_.end()) throw isa::Fault(fmt::format("entry {} of the format table is not set", entry));
    return found->second;
}

void FormatController::reset() {
    state_ = {};
    table_.clear();
}

isa::Exceptions FormatController::execute(const isa::Operation& operation, isa::ChipMemory memory) {
    if (const auto* select = std::get_if<isa::Select>(&operation)) {
        table_[select->table_entry] = isa::execute(*select, state_);
    } else {
        isa::execute(std::get<isa::Inspect>(operation), memory, state_);
    }
    return {};
}

}  // namespace qboard::units
