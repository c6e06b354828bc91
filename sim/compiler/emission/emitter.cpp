#include "sim/compiler/emission/emitter.h"

#include <algorithm>

namespace qboard::compiler {
namespace {

void raise(isa::Tokens& tokens, const isa::Tokens& floor) {
    for (int queue = 0; queue < isa::queue_count; ++queue) tokens[queue] = std::max(tokens[queue], floor[queue]);
}

bool is_constant(isa::Role role) { return role == isa::Role::weights || role == isa::Role::parameters; }

}  // namespace

Emitter::Emitter(isa::CommandSink& sink, const cost::BoardConfig& board) : sink_(sink), board_(board) {}

void Emitter::begin_stage(std::uint32_t workspace_bytes, bool prefetches) {
    regions_.push_back({resident_area_, isa::Memory::scratchpad, pushed_, pushed_});
    earlier_regions_.swap(regions_);
    regions_.clear();
    resident_area_ = {workspace_bytes, board_.scratchpad.bytes() - workspace_bytes};
    earlier_barrier_ = barrier_;
    barrier_ = pushed_;
    prefetches_ = prefetches;
}

void Emitter::end_layers_below(std::size_t layer) {
    for (; ended_layers_ < layer; ++ended_layers_) sink_.push({.operation = isa::EndLayer{}, .layer = ended_layers_});
}

isa::Queue Emitter::dma_queue(const cost::DmaConfig& dma, isa::Direction direction, isa::Role role) {
    if (direction == isa::Direction::store) return isa::first_dma_queue + dma.channels - 1;
    return isa::first_dma_queue + (dma.channels > 2 && is_constant(role) ? 1 : 0);
}

isa::Queue Emitter::queue_for(const isa::Operation& operation) {
    if (const auto* transfer = std::get_if<isa::Transfer>(&operation)) {
        const isa::Queue first = dma_queue(board_.dma, transfer->direction, transfer->role);
        if (transfer->direction == isa::Direction::store || board_.dma.channels <= 3) return first;
        // Inputs take turns on the even channels, and weights on the odd ones.
        const std::int64_t shares = (board_.dma.channels - (first - isa::first_dma_queue)) / 2;
        return first + 2 * (loads_[static_cast<int>(transfer->role)]++ % shares);
    }
    return isa::home_queue(operation);
}

void Emitter::wait_for(const std::vector<Region>& regions, const isa::Access& access) {
    for (const Region& region : regions) {
        if (region.memory == access.memory && region.buffer.overlaps(access.buffer)) {
            raise(command_.waits_for, access.writes ? region.used : region.written);
        }
    }
}

void Emitter::record(const isa::Access& access) {
    // A slot's tiles differ in size but share its start, so one region serves them all.
    auto region = std::ranges::find_if(regions_, [&](const Region& other) {
        return other.buffer.address == access.buffer.address && other.memory == access.memory;
    });
    if (region == regions_.end()) region = regions_.insert(region, {access.buffer, access.memory});
    region->buffer.size = std::max(region->buffer.size, access.buffer.size);
    region->used[command_.queue] = pushed_[command_.queue];
    if (access.writes) region->written[command_.queue] = pushed_[command_.queue];
}

void Emitter::push(const isa::Operation& operation) {
    const auto* transfer = std::get_if<isa::Transfer>(&operation);
    const bool runs_ahead =
        prefetches_ && transfer != nullptr && is_constant(transfer->role) && transfer->indices.size == 0;
    command_.operation = operation;
    command_.queue = queue_for(operation);
    command_.waits_for = runs_ahead ? earlier_barrier_ : barrier_;

    // The barrier already orders the homes of tensors.
    const isa::Footprint footprint(operation);
    for (const isa::Access& access : footprint) {
        if (access.is_home) continue;
        wait_for(regions_, access);
        if (runs_ahead) wait_for(earlier_regions_, access);
    }
    ++pushed_[command_.queue];
    for (const isa::Access& access : footprint) {
        if (!access.is_home) record(access);
    }
    sink_.push(command_);
    command_.host_cycles = 0;
}

isa::Operand Emitter::load(const View& view, std::uint32_t address, isa::Role role, bool is_recent) {
    const isa::Operand tile = operand_at(view, address);
    isa::Transfer codes = transfer_of_codes(view, tile, isa::Direction::load, role);
    if (is_recent) codes.reuse_bytes = 0;
    push(codes);
    if (tile.shifts.size != 0) push(transfer_of_shifts(view, tile, isa::Direction::load, role));
    return tile;
}

void Emitter::store(const View& view, const isa::Operand& tile) {
    push(transfer_of_codes(view, tile, isa::Direction::store, isa::Role::output));
    if (tile.shifts.size != 0) push(transfer_of_shifts(view, tile, isa::Direction::store, isa::Role::output));
}

}  // namespace qboard::compiler
