#include "sim/compiler/emission/prefetcher.h"

#include <algorithm>

#include "sim/compiler/layout/transfers.h"

namespace qboard::compiler {
namespace {

/// A channel waits out the latency of each load, so a block is long enough to lose only a few percent to it, but
/// leaves room for many of its kind.
constexpr double latencies_in_block = 32;
constexpr double blocks_in_scratchpad = 32;
/// The units cannot fall further behind the memory than this many blocks, since they wait for their own operands.
constexpr double blocks_of_slack = 2;

}  // namespace

Prefetcher::Prefetcher(const Schedule& schedule, Issue issue)
    : schedule_(schedule),
      issue_(std::move(issue)),
      rate_(schedule.model, schedule.constants_space()),
      unfetched_(schedule.board().scratchpad.bytes()),
      unplanned_(0) {
    const double bytes = latencies_in_block * rate_.latency / std::max(rate_.cycles_per_byte, 1e-9);
    block_bytes_ = std::min(bytes, schedule.board().scratchpad.bytes() / blocks_in_scratchpad);
    for (const Constants& constants : schedule.constants) {
        if (constants.task) streamed_end_ = constants.address + constants.bytes;
        if (constants.kept_tiles == 0) continue;
        blocks_[constants.address] = {constants.offset_of(constants.kept_tiles), constants.kept_at, SIZE_MAX};
    }
    move_to(0);
}

void Prefetcher::move_to(std::size_t constants) {
    for (next_ = constants; !is_at_end(); ++next_) {
        next_tile_ = next_constants().kept_tiles;
        if (next_tile_ < next_constants().tile_count() &&
            !schedule_.layers[schedule_.tasks[next_constants().task.value_or(0)].head()].repeats)
            break;
    }
}

Prefetcher::Blocks::iterator Prefetcher::release(Blocks::iterator block) {
    unfetched_.give_back({block->second.address, block->second.bytes});
    is_stalled_ = false;
    return blocks_.erase(block);
}

void Prefetcher::begin_stage(std::size_t stage, bool runs_ahead) {
    // Blocks lie in the order of their stages, but for those that are kept.
    for (auto block = blocks_.begin(); block != blocks_.end();) {
        if (block->second.stage >= stage && block->second.stage != SIZE_MAX) break;
        block = block->second.stage < stage ? release(block) : std::next(block);
    }
    while (!is_at_end() && schedule_.stage_of(next_constants().task.value_or(0)) < stage) move_to(next_ + 1);
    stage_ = free_until_ = stage;
    unplanned_ = FreeRanges(schedule_.kept_from);
    runs_ahead_ = runs_ahead;
    is_stalled_ = false;
}

void Prefetcher::elapse(double cycles) {
    units_clock_ += cycles;
    run_ahead();
}

void Prefetcher::run_ahead() {
    while (runs_ahead_ && !is_stalled_ && !is_at_end() && memory_clock_ <= units_clock_) is_stalled_ = !fetch_block();
    memory_clock_ = std::max(memory_clock_, units_clock_);
}

// Each search starts where the last block ended, so it finds the bytes that were freed longest ago, and that no
// command still under way is reading.
std::optional<std::uint32_t> Prefetcher::find_room(std::uint64_t bytes, std::size_t stage) {
    for (; free_until_ <= stage; ++free_until_) {
        const Stage& planned = schedule_.stages[free_until_];
        unplanned_.take({planned.workspace.address, planned.workspace.size});
        for (const ByteRange& tenant : planned.tenants) unplanned_.take(tenant);
    }
    for (const std::uint64_t from : {last_end_, std::uint64_t{0}}) {
        for (const ByteRange& unplanned : unplanned_.ranges()) {
            for (const ByteRange& unfetched : unfetched_.ranges()) {
                const std::uint64_t begin =
                    round_up(std::max({from, unplanned.address, unfetched.address}), tile_alignment);
                if (begin + bytes > std::min(unplanned.end(), unfetched.end())) continue;
                last_end_ = begin + bytes;
                return begin;
            }
        }
    }
    return std::nullopt;
}

bool Prefetcher::fetch_block() {
    const Constants& constants = next_constants();
    const std::size_t task = constants.task.value_or(0);
    const std::size_t stage = schedule_.stage_of(task);
    const std::uint64_t offset = constants.offset_of(next_tile_);
    const std::uint64_t tile_bytes = constants.offset_of(next_tile_ + 1) - offset;
    const std::int64_t end_tile = std::min<std::int64_t>(
        constants.tile_count(), next_tile_ + std::max<std::int64_t>(1, block_bytes_ / tile_bytes));
    const std::uint64_t bytes = constants.offset_of(end_tile) - offset;
    const std::optional<std::uint32_t> address =
        constants.held && stage == stage_ ? constants.held->address + offset : find_room(bytes, stage);
    if (!address) return false;

    unfetched_.take({*address, bytes});
    memory_clock_ += rate_.latency + bytes * rate_.cycles_per_byte;
    blocks_[constants.address + offset] = {bytes, *address, stage, memory_clock_};
    issue_(transfer_of_bytes(schedule_.constants_space(), constants.address + offset,
                             {*address, static_cast<std::uint32_t>(bytes)}, constants.role),
           schedule_.layers[constants.layer].task ? constants.layer : schedule_.tasks[task].head());
    next_tile_ = end_tile;
    if (next_tile_ == constants.tile_count()) move_to(next_ + 1);
    return true;
}

/// The tile at this address is needed now. Held constants up to it are fetched, and so is a constant layer if there is
/// room, since it may be broadcast many times. Others are left to their layers.
void Prefetcher::pass_over(std::uint64_t address) {
    while (!is_at_end() && next_constants().address + next_constants().offset_of(next_tile_) <= address) {
        is_stalled_ = false;
        const Constants& constants = next_constants();
        const bool is_worth_a_try = runs_ahead_ && !constants.tiles && constants.role == isa::Role::weights;
        if ((constants.held || is_worth_a_try) && fetch_block()) continue;
        if (++next_tile_ == constants.tile_count()) move_to(next_ + 1);
    }
}

void Prefetcher::serve(isa::Transfer& transfer) {
    if (transfer.space != schedule_.constants_space()) return;
    const isa::HomeRange home = isa::home_range(transfer);
    if (home.address < streamed_end_) pass_over(home.address);
    auto block = blocks_.upper_bound(home.address);
    if (block != blocks_.begin() && home.address + home.size <= (--block)->first + block->second.bytes) {
        transfer.space = isa::Space::scratchpad;
        transfer.home_bit -= (block->first - block->second.address) * 8;
        units_clock_ = std::max(units_clock_, block->second.ready_at);
        return;
    }
    memory_clock_ += std::min<std::uint64_t>(home.size, transfer.tile.size) * rate_.cycles_per_byte;
    const double slack = is_constant(transfer.role) ? 0 : blocks_of_slack * block_bytes_ * rate_.cycles_per_byte;
    units_clock_ = std::max(units_clock_, memory_clock_ - slack);
}

void Prefetcher::retire(ByteRange external) {
    auto block = blocks_.lower_bound(external.address);
    while (block != blocks_.end() && block->first + block->second.bytes <= external.end()) {
        block = block->second.stage == stage_ ? release(block) : std::next(block);
    }
}

}  // namespace qboard::compiler
