#pragma once

#include <cstddef>
#include <span>
#include <tlm>

#include "models/cost/cost_model.h"
#include "models/isa/execute.h"

namespace qboard::fabric {

/// One command's use of memory: a whole tile, with strides, and without bytes when only timing is wanted.
struct Transaction {
    /// Each queue has one transaction in flight.
    isa::Queue queue = 0;
    cost::Cost cost;
    /// For DRAM: what to move, and the memory that holds its tile.
    const isa::Transfer* transfer = nullptr;
    isa::ChipMemory chip;
};

/// `b_transport` blocks until the transaction is done, since what starts later can delay it, and throws `isa::Fault`
/// for a bad address. There is no non-blocking or debug transport, and direct pointers stay valid.
struct Protocol {
    using tlm_payload_type = Transaction;
    using tlm_phase_type = tlm::tlm_phase;
};

using TargetSocket = tlm::tlm_target_socket<32, Protocol, 0>;

class InitiatorSocket : public tlm::tlm_initiator_socket<32, Protocol>, private tlm::tlm_bw_transport_if<Protocol> {
public:
    explicit InitiatorSocket(const char* name);

    void transport(Transaction& transaction);

    /// All of the target's bytes, or none if it keeps none.
    std::span<std::byte> direct_bytes();

private:
    tlm::tlm_sync_enum nb_transport_bw(Transaction&, tlm::tlm_phase&, sc_core::sc_time&) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override;
};

/// A module that serves any number of initiators.
class Target : public sc_core::sc_module, protected tlm::tlm_fw_transport_if<Protocol> {
public:
    TargetSocket socket{"socket"};

protected:
    explicit Target(const sc_core::sc_module_name& name);

    bool get_direct_mem_ptr(Transaction&, tlm::tlm_dmi&) override { return false; }

private:
    tlm::tlm_sync_enum nb_transport_fw(Transaction&, tlm::tlm_phase&, sc_core::sc_time&) override;
    unsigned transport_dbg(Transaction&) override { return 0; }
};

}  // namespace qboard::fabric
