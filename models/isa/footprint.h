#pragma once

#include <variant>

#include "models/isa/command.h"

namespace qboard::isa {

/// The on-chip ranges that an operation touches. The compiler orders commands by it, and the board checks them by it.
class Footprint : public Accesses {
public:
    explicit Footprint(const Operation& operation) { assign(operation); }

    void assign(const Operation& operation) {
        clear();
        std::visit([this](const auto& command) { list_accesses(command, *this); }, operation);
    }
};

}  // namespace qboard::isa
