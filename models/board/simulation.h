#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "models/board/mode.h"
#include "models/cost/trace_sink.h"

namespace qboard::board {

/// One board alone in a SystemC kernel of its own, for hosts that are not SystemC models.
class Simulation {
public:
    /// In timing mode the memories hold nothing, so `dram_bytes` only bounds addresses.
    Simulation(const cost::BoardConfig& config, Mode mode, std::uint64_t dram_bytes);
    ~Simulation();

    /// Runs a program to its end and returns what each layer did. Memories and the controller's table keep their
    /// contents between programs; timing does not depend on earlier ones. Throws `isa::Fault`, or what `program` threw.
    std::vector<cost::Activity> run(const isa::Program& program, cost::TraceSink* trace = nullptr);

    /// The host's view of DRAM, which starts as zeros. Values mode only.
    std::span<std::byte> dram(std::uint64_t address, std::uint64_t size);

    /// An entry of the format controller's table.
    const numeric::Selection& selection(std::uint32_t entry) const;

private:
    struct Kernel;
    std::unique_ptr<Kernel> kernel_;
};

}  // namespace qboard::board
