#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "models/fabric/bridge.h"

#include <fmt/core.h>

#include "models/fabric/threads.h"
#include "models/isa/runs.h"
#include "models/isa/views.h"

namespace qboard::fabric {

Bridge::Bridge(const sc_core::sc_module_name& name, int channels, Arbiter& arbiter, Clock clock, PlatformBus& bus)
    : Target(name), arbiter_(arbiter), clock_(clock), bus_(bus) {
    for (Channel& channel : std::span(channels_).first(channels)) {
        sc_core::sc_spawn_options options;
        options.set_stack_size(thread_stack_bytes);
        sc_core::sc_spawn([this, &channel] { serve(channel); }, sc_core::sc_gen_unique_name("channel"), &options);
    }
}

void Bridge::b_transport(Transaction& transaction, sc_core::sc_time& /*delay*/) {
    const isa::HomeRange home = isa::home_range(*transaction.transfer);
    if (home.size != 0 && home.address + home.size > window.bytes) {
        throw AddressFault(fmt::format("{} bytes at address {} lie outside the memory window's {}", home.size,
                                       home.address, window.bytes),
                           window.base + std::max(home.address, window.bytes));
    }
    Channel& channel = channels_[transaction.queue - isa::first_dma_queue];
    channel.transaction = &transaction;
    channel.changed.notify();
    arbiter_.hold(transaction.queue, transaction.cost);
    while (channel.transaction != nullptr) wait(channel.changed);
    clock_.wait_for_edge();
    if (channel.fault) std::rethrow_exception(channel.fault);
}

void Bridge::serve(Channel& channel) {
    while (true) {
        while (channel.transaction == nullptr) wait(channel.changed);
        channel.fault = caught_from([&] { move(channel); });
        channel.transaction = nullptr;
        channel.changed.notify();
    }
}

void Bridge::move(Channel& channel) {
    const isa::ChipMemory chip = channel.transaction->chip;
    sc_core::sc_time delay;
    isa::for_each_run(*channel.transaction->transfer, chip, [&](const isa::Transfer& run) {
        const isa::HomeRange home = isa::home_range(run);
        channel.run_bytes.resize(home.size);
        if (run.direction == isa::Direction::load) {
            bus_.transport(tlm::TLM_READ_COMMAND, window.base + home.address, channel.run_bytes, delay);
            isa::execute(run, chip, channel.run_bytes);
        } else if (home.size != 0) {
            store(run, chip, channel.run_bytes, delay);
        }
    });
    synchronize(delay);
}

void Bridge::store(const isa::Transfer& run, isa::ChipMemory chip, std::span<std::byte> bytes,
                   sc_core::sc_time& delay) {
    const std::uint64_t address = window.base + run.home_bit / 8;
    const bool shares_first = run.home_bit % 8 != 0;
    const bool shares_last = (run.home_bit + isa::reach_of(run).home_bits) % 8 != 0;
    const auto merge_and_write = [&] {
        if (shares_first) bus_.transport(tlm::TLM_READ_COMMAND, address, bytes.first(1), delay);
        if (shares_last) bus_.transport(tlm::TLM_READ_COMMAND, address + bytes.size() - 1, bytes.last(1), delay);
        isa::execute(run, chip, bytes);
        bus_.transport(tlm::TLM_WRITE_COMMAND, address, bytes, delay);
    };
    if (!shares_first && !shares_last) return merge_and_write();
    shared_bytes_.lock();
    const std::exception_ptr fault = caught_from(merge_and_write);
    shared_bytes_.unlock();
    if (fault) std::rethrow_exception(fault);
}

}  // namespace qboard::fabric
