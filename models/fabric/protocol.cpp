#include "models/fabric/protocol.h"

namespace qboard::fabric {
namespace {

[[noreturn]] void refuse(const char* call) { throw isa::Fault(std::string(call) + " is not in the board's protocol"); }

}  // namespace

InitiatorSocket::InitiatorSocket(const char* name) : tlm_initiator_socket(name) {
    bind(static_cast<tlm::tlm_bw_transport_if<Protocol>&>(*this));
}

void InitiatorSocket::transport(Transaction& transaction) {
    sc_core::sc_time delay;
    (*this)->b_transport(transaction, delay);
}

std::span<std::byte> InitiatorSocket::direct_bytes() {
    Transaction request;
    tlm::tlm_dmi grant;
    if (!(*this)->get_direct_mem_ptr(request, grant)) return {};
    return {reinterpret_cast<std::byte*>(grant.get_dmi_ptr()), grant.get_end_address() + 1};
}

tlm::tlm_sync_enum InitiatorSocket::nb_transport_bw(Transaction&, tlm::tlm_phase&, sc_core::sc_time&) {
    refuse("nb_transport_bw");
}

void InitiatorSocket::invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) { refuse("invalidate_direct_mem_ptr"); }

Target::Target(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(static_cast<tlm::tlm_fw_transport_if<Protocol>&>(*this));
}

tlm::tlm_sync_enum Target::nb_transport_fw(Transaction&, tlm::tlm_phase&, sc_core::sc_time&) {
    refuse("nb_transport_fw");
}

}  // namespace qboard::fabric
