#include "models/units/unit.h"

namespace qboard::units {

Unit::Unit(const sc_core::sc_module_name& name, isa::Queue queue) : sc_module(name), queue_(queue) {
    SC_THREAD(serve);
    set_stack_size(fabric::thread_stack_bytes);
}

void Unit::serve() {
    fabric::Transaction transaction{.queue = queue_, .chip = {scratchpad.direct_bytes(), accumulator.direct_bytes()}};
    while (const Job* job = jobs->start(queue_)) {
        transaction.cost = job->cost;
        isa::Exceptions exceptions;
        const std::exception_ptr fault =
            fabric::caught_from([&] { exceptions = perform(job->command.operation, transaction); });
        jobs->finish(queue_, exceptions, fault);
    }
}

isa::Exceptions Unit::perform(const isa::Operation& operation, fabric::Transaction& transaction) {
    scratchpad.transport(transaction);
    return transaction.chip.scratchpad.empty() ? isa::Exceptions{} : execute(operation, transaction.chip);
}

}  // namespace qboard::units
