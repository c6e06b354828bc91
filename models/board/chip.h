#pragma once

#include "models/board/core.h"
#include "models/fabric/interconnect.h"
#include "models/memory/main_memory.h"

namespace qboard::board {

/// A core, the interconnect, and the arbiter that shares their resources. Main memory is outside it.
class Chip : public sc_core::sc_module {
public:
    Chip(const sc_core::sc_module_name& name, const cost::BoardConfig& config, Mode mode, fabric::Clock clock)
        : sc_module(name),
          model_(config),
          arbiter_(clock),
          interconnect_("interconnect", arbiter_),
          core_("core", model_, mode, arbiter_, interconnect_) {}

    /// The memory must have registered its resources with `arbiter`.
    void connect(memory::MainMemory& main_memory) { interconnect_.memory.bind(main_memory.socket); }
    fabric::Arbiter& arbiter() { return arbiter_; }

    const cost::BoardConfig& config() const { return model_.config(); }
    Core& core() { return core_; }

private:
    cost::CostModel model_;
    fabric::Arbiter arbiter_;
    fabric::Interconnect interconnect_;
    Core core_;
};

}  // namespace qboard::board
