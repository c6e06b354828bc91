#pragma once

#include <vector>

#include "models/cost/config.h"
#include "models/isa/footprint.h"
#include "sim/compiler/layout/view.h"

namespace qboard::compiler {

/// Gives each command its queue and the tokens that it must wait for, so that lowerings only state the order of work.
class Emitter {
public:
    Emitter(isa::CommandSink& sink, const cost::BoardConfig& board);

    /// Starts a stage: one layer, with any that is fused into it. Its commands wait for all earlier stages, except
    /// that with `prefetches` its loads of weights and parameters wait only for their buffers.
    /// The scratchpad from `workspace_bytes` on holds tensors that stay on chip.
    void begin_stage(std::uint32_t workspace_bytes, bool prefetches);
    /// Says whose counters the next commands add to.
    void set_layer(std::size_t layer) { command_.layer = layer; }
    /// Says that the layers below this one have no further command.
    void end_layers_below(std::size_t layer);
    /// The host works this long before the next command.
    void delay(std::uint32_t host_cycles) { command_.host_cycles = host_cycles; }

    void push(const isa::Operation& operation);
    /// `is_recent` says that the inner loop has loaded the same tile before.
    isa::Operand load(const View& view, std::uint32_t address, isa::Role role, bool is_recent = false);
    void store(const View& view, const isa::Operand& tile);

    /// The first DMA queue that such a transfer may go to.
    static isa::Queue dma_queue(const cost::DmaConfig& dma, isa::Direction direction, isa::Role role);

private:
    /// The last commands of each queue that wrote, and that used, one on-chip range.
    struct Region {
        isa::Buffer buffer;
        isa::Memory memory;
        isa::Tokens written{};
        isa::Tokens used{};
    };

    isa::Queue queue_for(const isa::Operation& operation);
    void wait_for(const std::vector<Region>& regions, const isa::Access& access);
    void record(const isa::Access& access);

    isa::CommandSink& sink_;
    const cost::BoardConfig& board_;
    isa::Command command_;
    std::uint32_t ended_layers_ = 0;
    isa::Tokens pushed_{};
    /// What had been pushed when this stage, and the one before it, began.
    isa::Tokens barrier_{};
    isa::Tokens earlier_barrier_{};
    std::vector<Region> regions_;
    std::vector<Region> earlier_regions_;
    isa::Buffer resident_area_;
    bool prefetches_ = false;
    std::array<std::uint32_t, isa::role_count> loads_{};
};

}  // namespace qboard::compiler
