#pragma once

#include "models/fabric/arbiter.h"
#include "models/fabric/protocol.h"

namespace qboard::fabric {

/// Joins the DMA channels to main memory. A transfer holds the DRAM, the bus and the scratchpad at once.
class Interconnect : public Target {
public:
    InitiatorSocket memory{"memory"};

    Interconnect(const sc_core::sc_module_name& name, Arbiter& arbiter) : Target(name), arbiter_(arbiter) {}

private:
    void b_transport(Transaction& transaction, sc_core::sc_time& delay) override {
        arbiter_.hold(transaction.queue, transaction.cost);
        memory->b_transport(transaction, delay);
    }

    Arbiter& arbiter_;
};

}  // namespace qboard::fabric
