#pragma once

#include "models/fabric/protocol.h"
#include "models/fabric/threads.h"
#include "models/units/scoreboard.h"

namespace qboard::units {

/// Where a unit gets its work.
class JobSource : public virtual sc_core::sc_interface {
public:
    /// Blocks until the queue's next command has its tokens. Null when the board shuts down.
    virtual const Job* start(isa::Queue queue) = 0;
    virtual void finish(isa::Queue queue, isa::Exceptions exceptions, const std::exception_ptr& fault) = 0;
};

/// Runs one queue's commands in order: each takes its time, and then has its effect.
class Unit : public sc_core::sc_module {
public:
    sc_core::sc_port<JobSource> jobs{"jobs"};
    fabric::InitiatorSocket scratchpad{"scratchpad"};
    fabric::InitiatorSocket accumulator{"accumulator"};

protected:
    Unit(const sc_core::sc_module_name& name, isa::Queue queue);

    /// Spends the command's time in the scratchpad, then executes it if the memories hold bytes.
    virtual isa::Exceptions perform(const isa::Operation& operation, fabric::Transaction& transaction);
    virtual isa::Exceptions execute(const isa::Operation& operation, isa::ChipMemory memory) = 0;

private:
    SC_HAS_PROCESS(Unit);
    void serve();

    isa::Queue queue_;
};

}  // namespace qboard::units
