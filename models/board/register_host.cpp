#include "models/board/register_host.h"

#include <fmt/core.h>

#include <bit>

#include "models/fabric/threads.h"

namespace qboard::board {

namespace reg = registers;

template <class Value>
Value RegisterHost::get(reg::Register<Value> which) {
    std::array<std::byte, sizeof(Value)> bytes{};
    processor_.read(placement_.registers + which.offset, bytes);
    return std::bit_cast<Value>(bytes);
}

template <class Value>
void RegisterHost::set(reg::Register<Value> which, std::type_identity_t<Value> value) {
    processor_.write(placement_.registers + which.offset, std::as_bytes(std::span(&value, 1)));
}

RegisterHost::RegisterHost(Processor& processor, const Placement& placement)
    : processor_(processor), placement_(placement) {
    if (get(reg::identity) != reg::identity_value || get(reg::version) != isa::encoding_version) {
        throw isa::Fault(
            fmt::format("there is no board of version {} at {:#x}", isa::encoding_version, placement.registers));
    }
    if (!std::has_single_bit(placement.queue_entries)) throw isa::Fault("queue_entries must be a power of two");
    if (placement.queue - placement.memory < placement.memory_bytes ||
        placement.memory - placement.queue < placement.queue_entries * sizeof(isa::Record)) {
        throw isa::Fault("the command queue overlaps the board's memory");
    }
    reset();
}

void RegisterHost::reset() {
    set(reg::reset, 1);
    set(reg::interrupt_enable, reg::all_interrupts);
    await(reg::reset_done);
    set(reg::memory_base, placement_.memory);
    set(reg::memory_bytes, placement_.memory_bytes);
    set(reg::queue_base, placement_.queue);
    set(reg::queue_entries, placement_.queue_entries);
    head_ = tail_ = 0;
}

std::vector<cost::Activity> RegisterHost::run(const isa::Program& program, cost::TraceSink* trace) {
    if (trace != nullptr) throw isa::Fault("a board that is driven through its registers gives no trace");
    const std::exception_ptr fault = fabric::caught_from([&] {
        program(*this);
        enqueue(isa::end_of_program());
        set(reg::doorbell, tail_);
        await(reg::program_done);
        head_ = tail_;
    });
    if (fault) {
        // Outside the handler, since SystemC's threads share the record of exceptions in flight.
        reset();
        std::rethrow_exception(fault);
    }
    std::vector<cost::Activity> layers(get(reg::layers));
    for (std::uint32_t layer = 0; layer < layers.size(); ++layer) {
        set(reg::counter_layer, layer);
        layers[layer] = reg::activity_of(get(reg::counters));
    }
    return layers;
}

void RegisterHost::enqueue(const isa::Record& record) {
    if (tail_ - head_ == placement_.queue_entries) {
        set(reg::doorbell, tail_);
        await(reg::queue_empty);
        head_ = tail_;
    }
    processor_.write(placement_.queue + tail_++ % placement_.queue_entries * sizeof record, record);
}

void RegisterHost::await(reg::Interrupt cause) {
    std::uint32_t pending = 0;
    while (((pending = get(reg::interrupt_status)) & (cause | reg::error)) == 0) processor_.wait_for_interrupt();
    set(reg::interrupt_clear, pending);
    if ((pending & reg::error) == 0) return;
    const std::string text = get(reg::error_text).data();
    if (get(reg::error_code) == reg::bad_index) throw isa::IndexFault(text);
    throw isa::Fault(text);
}

std::uint64_t RegisterHost::in_memory(std::uint64_t address, std::size_t size) const {
    if (size <= placement_.memory_bytes && address <= placement_.memory_bytes - size)
        return placement_.memory + address;
    throw isa::Fault(fmt::format("{} bytes at address {} lie outside the {} that were placed for the board", size,
                                 address, placement_.memory_bytes));
}

void RegisterHost::read(std::uint64_t address, std::span<std::byte> bytes) {
    if (!bytes.empty()) processor_.read(in_memory(address, bytes.size()), bytes);
}

void RegisterHost::write(std::uint64_t address, std::span<const std::byte> bytes) {
    if (!bytes.empty()) processor_.write(in_memory(address, bytes.size()), bytes);
}

numeric::Selection RegisterHost::selection(std::uint32_t entry) {
    set(reg::table_entry, entry);
    if (get(reg::selection_is_set) == 0) throw isa::Fault(fmt::format("the board has chosen no format {}", entry));
    return get(reg::selection);
}

}  // namespace qboard::board
