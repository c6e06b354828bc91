#include "models/fabric/sram.h"

namespace qboard::fabric {

Sram::Sram(const sc_core::sc_module_name& name, std::uint64_t size, bool keeps_bytes, Arbiter& arbiter)
    : Target(name), arbiter_(arbiter) {
    if (keeps_bytes) storage_.emplace(size);
}

void Sram::b_transport(Transaction& transaction, sc_core::sc_time& /*delay*/) {
    arbiter_.hold(transaction.queue, transaction.cost);
}

bool Sram::get_direct_mem_ptr(Transaction& /*transaction*/, tlm::tlm_dmi& grant) {
    if (!storage_) return false;
    grant.set_dmi_ptr(reinterpret_cast<unsigned char*>(storage_->bytes().data()));
    grant.set_start_address(0);
    grant.set_end_address(storage_->bytes().size() - 1);
    grant.allow_read_write();
    return true;
}

}  // namespace qboard::fabric
