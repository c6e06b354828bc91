#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "models/dma/dma.h"

#include "models/dma/bounds.h"
#include "models/dma/datapath.h"
#include "models/dma/runs.h"
#include "models/fabric/platform_bus.h"
#include "models/fabric/threads.h"

namespace qboard::units {

void DmaChannel::run(const isa::Transfer& command) {
    price(command);
    const isa::ChipMemory chip{reserve(scratchpad).bytes};
    const bool has_values = !chip.scratchpad.empty();
    const isa::HomeRange range = isa::home_range(command);
    std::span<std::byte> home;
    if (command.space != isa::Space::scratchpad) {
        const fabric::Transaction grant = reserve(bus, range.address, range.size);
        if (grant.needs_bursts) return work_with_bursts(command, chip);
        home = grant.bytes;
    } else if (has_values && range.size != 0) {
        home = chip.scratchpad.subspan(range.address, range.size);
    }
    work();
    if (has_values) isa::execute(command, chip, home);
}

void DmaChannel::work_with_bursts(const isa::Transfer& command, isa::ChipMemory chip) {
    bursts_.transfer = &command;
    bursts_.chip = chip;
    if (!bursts_.has_thread) {
        bursts_.has_thread = true;
        sc_core::sc_spawn_options options;
        options.set_stack_size(fabric::thread_stack_bytes);
        sc_core::sc_spawn([this] { send_bursts(); }, "bursts", &options);
    }
    bursts_.changed.notify();
    work();
    while (bursts_.transfer != nullptr) wait(bursts_.changed);
    site().arbiter.clock().wait_for_edge();
    if (bursts_.fault) std::rethrow_exception(bursts_.fault);
}

void DmaChannel::send_bursts() {
    while (true) {
        while (bursts_.transfer == nullptr) wait(bursts_.changed);
        bursts_.fault = fabric::caught_from([&] {
            sc_core::sc_time delay;
            isa::for_each_run(*bursts_.transfer, bursts_.chip, [&](const isa::Transfer& run) { send_run(run, delay); });
            fabric::synchronize(delay);
        });
        bursts_.transfer = nullptr;
        bursts_.changed.notify();
    }
}

void DmaChannel::send_run(const isa::Transfer& run, sc_core::sc_time& delay) {
    using Kind = fabric::Transaction::Kind;
    const isa::HomeRange home = isa::home_range(run);
    bursts_.buffer.resize(home.size);
    fabric::Transaction burst{.kind = Kind::read, .address = home.address, .bytes = bursts_.buffer};
    if (run.direction == isa::Direction::load) {
        bus->b_transport(burst, delay);
        isa::execute(run, bursts_.chip, burst.bytes);
    } else if (home.size != 0) {
        // Packed codes may start and end within a byte.
        const auto end = static_cast<unsigned>((run.home_bit + isa::reach_of(run).home_bits) % 8);
        burst.kind = Kind::write;
        burst.kept_of_first = ~(std::byte{0xff} << run.home_bit % 8);
        burst.kept_of_last = end == 0 ? std::byte{} : std::byte{0xff} << end;
        isa::execute(run, bursts_.chip, burst.bytes);
        bus->b_transport(burst, delay);
    }
}

}  // namespace qboard::units
