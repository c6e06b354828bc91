#include "models/format_controller/format_controller.h"

#include <fmt/core.h>

namespace qboard::units {

void FormatController::run(const isa::Inspect& command) {
    if (const auto memory = spend(command, scratchpad)) isa::execute(command, *memory, state_);
}

void FormatController::run(const isa::Select& command) {
    if (spend(command, scratchpad)) table_[command.table_entry] = isa::execute(command, state_);
}

const numeric::Selection& FormatController::selection(std::uint32_t entry) const {
    const auto found = table_.find(entry);
    if (found == table_.end()) throw isa::Fault(fmt::format("entry {} of the format table is not set", entry));
    return found->second;
}

void FormatController::reset() {
    state_ = {};
    table_.clear();
}

}  // namespace qboard::units
