#pragma once

#include "models/board/host.h"
#include "models/board/registers.h"
#include "models/isa/encoding.h"

namespace qboard::board {

/// What a platform's processor can do. Addresses are the platform's, and each call returns when it is done.
class Processor {
public:
    virtual ~Processor() = default;
    virtual void read(std::uint64_t address, std::span<std::byte> bytes) = 0;
    virtual void write(std::uint64_t address, std::span<const std::byte> bytes) = 0;
    /// Returns once the board's interrupt line is high, or earlier.
    virtual void wait_for_interrupt() = 0;
};

/// Where a board's things lie in a platform's address space.
struct Placement {
    std::uint64_t registers = 0;
    /// The board's DRAM: at least `Schedule::dram_bytes`.
    std::uint64_t memory = 0;
    std::uint64_t memory_bytes = 0;
    /// Room for `queue_entries` records, a power of two, apart from `memory`.
    std::uint64_t queue = 0;
    std::uint32_t queue_entries = 256;
};

/// Drives a `Device` through its registers. After a fault it resets the board, which empties the controller's table.
class RegisterHost : public Host, private isa::CommandSink {
public:
    /// Resets the board and sets it up. Throws `isa::Fault` if it finds no board of this version.
    RegisterHost(Processor& processor, const Placement& placement);

    /// Registers carry no trace, so `trace` must be null.
    std::vector<cost::Activity> run(const isa::Program& program, cost::TraceSink* trace = nullptr) override;
    void read(std::uint64_t address, std::span<std::byte> bytes) override;
    void write(std::uint64_t address, std::span<const std::byte> bytes) override;
    numeric::Selection selection(std::uint32_t entry) override;

private:
    template <class Value>
    Value get(registers::Register<Value> which);
    template <class Value>
    void set(registers::Register<Value> which, std::type_identity_t<Value> value);

    void reset();
    void push(const isa::Command& command) override { enqueue(isa::encode(command)); }
    void enqueue(const isa::Record& record);
    void await(registers::Interrupt cause);
    std::uint64_t in_memory(std::uint64_t address, std::size_t size) const;

    Processor& processor_;
    Placement placement_;
    /// Records written since the reset, and how many of them the board is known to have taken.
    std::uint32_t tail_ = 0;
    std::uint32_t head_ = 0;
};

}  // namespace qboard::board
