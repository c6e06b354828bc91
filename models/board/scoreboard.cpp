#include "models/board/scoreboard.h"

#include <fmt/core.h>

#include <bit>
#include <tuple>

#include "models/common/fault.h"

namespace qboard::board {
namespace {

std::string name_of(const Job& job) {
    return fmt::format("command {} (layer {}, {})", job.sequence, job.command.layer,
                       isa::queue_title(job.command.queue));
}

const char* unit_of(isa::Memory memory) {
    return memory == isa::Memory::scratchpad ? "scratchpad byte" : "accumulator word";
}

bool may_conflict(const Job& one, const Job& other) {
    std::uint64_t shared = 0;
    for (std::size_t memory = 0; memory < one.touched.size(); ++memory) {
        shared |= (one.written[memory] & other.touched[memory]) | (one.touched[memory] & other.written[memory]);
    }
    return shared != 0;
}

void check_apart(const Job& job, const Job& earlier) {
    for (const isa::Access& mine : job.footprint) {
        for (const isa::Access& theirs : earlier.footprint) {
            if (!mine.buffer.overlaps(theirs.buffer) || mine.memory != theirs.memory) continue;
            if (!mine.writes && !theirs.writes) continue;
            if (mine.writes && theirs.writes && mine.is_home && theirs.is_home) continue;
            throw isa::Fault(fmt::format("hazard: {} {} {} {} before {} has {} it", name_of(job),
                                         mine.writes ? "writes" : "reads", unit_of(mine.memory),
                                         std::max(mine.buffer.address, theirs.buffer.address), name_of(earlier),
                                         theirs.writes ? "written" : "read"));
        }
    }
}

cost::Stall stall_behind(const isa::Command& command) {
    const auto* transfer = std::get_if<isa::Transfer>(&command.operation);
    return transfer != nullptr ? cost::stall_behind(*transfer) : isa::unit_for(command.operation).stall;
}

}  // namespace

Scoreboard::Scoreboard(const cost::BoardConfig& config)
    : depth_(config.command_processor.queue_depth),
      index_mask_(std::bit_ceil(depth_) - 1),
      memory_sizes_{config.scratchpad.bytes(), config.accumulator.words()} {
    for (isa::Queue queue = 0; queue < isa::queue_count; ++queue) {
        if (config.has_queue(queue)) queues_[queue].jobs.resize(index_mask_ + 1);
    }
}

void Scoreboard::check_queue(const isa::Command& command) const {
    if (command.queue >= queues_.size() || queues_[command.queue].jobs.empty()) {
        throw isa::Fault(fmt::format("the board has no {}", isa::queue_title(command.queue)));
    }
    const units::UnitInfo& unit = isa::unit_for(command.operation);
    if (command.queue >= unit.queue && command.queue < unit.queue + unit.channels) return;
    throw isa::Fault(fmt::format("command {} is for {}{}, but was sent to {}", next_sequence_,
                                 unit.channels > 1 ? "a " : "", unit.title, isa::queue_title(command.queue)));
}

void Scoreboard::survey_footprint(Job& job) const {
    job.touched = job.written = {};
    for (const isa::Access& access : job.footprint) {
        const auto memory = static_cast<std::size_t>(access.memory);
        const std::uint32_t size = memory_sizes_[memory];
        const std::uint64_t last = std::uint64_t{access.buffer.address} + access.buffer.size - 1;
        if (last >= size) {
            throw isa::Fault(fmt::format("{} reaches {} {}, outside the {} that the board has", name_of(job),
                                         unit_of(access.memory), last, size));
        }
        const auto part_bits = std::bit_width((size - 1) / 64);
        const std::uint64_t parts =
            (std::uint64_t{2} << (last >> part_bits)) - (std::uint64_t{1} << (access.buffer.address >> part_bits));
        job.touched[memory] |= parts;
        if (access.writes) job.written[memory] |= parts;
    }
}

void Scoreboard::push(const isa::Command& command, std::uint64_t issued_at) {
    Ring& ring = queues_[command.queue];
    Job& job = ring.jobs[ring.pushed & index_mask_];
    job.command = command;
    job.footprint.assign(command.operation);
    job.sequence = next_sequence_;
    job.issued_at = issued_at;
    survey_footprint(job);
    ++next_sequence_;
    ++ring.pushed;
    occupied_ |= 1U << command.queue;
}

const Job& Scoreboard::start(isa::Queue queue) {
    const Job& job = first(queue);
    for (std::uint32_t others = occupied_ & ~(1U << queue); others != 0; others &= others - 1) {
        const int other = std::countr_zero(others);
        const Ring& ring = queues_[other];
        for (std::uint32_t index = finished_[other]; index != ring.pushed; ++index) {
            const Job& earlier = ring.jobs[index & index_mask_];
            if (earlier.sequence > job.sequence) break;
            if (may_conflict(job, earlier)) check_apart(job, earlier);
        }
    }
    running_ |= 1U << queue;
    return job;
}

void Scoreboard::finish(isa::Queue queue) {
    running_ &= ~(1U << queue);
    if (++finished_[queue] == queues_[queue].pushed) occupied_ &= ~(1U << queue);
}

void Scoreboard::drop_waiting() {
    for (std::size_t queue = 0; queue < queues_.size(); ++queue) {
        queues_[queue].pushed = finished_[queue] + (is_running(queue) ? 1 : 0);
    }
    occupied_ = running_;
}

void Scoreboard::reset() {
    finished_ = {};
    next_sequence_ = 0;
    drop_waiting();
}

std::optional<isa::Queue> Scoreboard::blocker(isa::Queue queue) const {
    const isa::Tokens& wanted = first(queue).command.waits_for;
    for (isa::Queue other = 0; other < isa::queue_count; ++other) {
        if (finished_[other] < wanted[other]) return other;
    }
    return std::nullopt;
}

isa::Queue Scoreboard::oldest() const {
    const auto age = [&](isa::Queue queue) { return std::tie(first(queue).command.layer, first(queue).sequence); };
    auto found = static_cast<isa::Queue>(std::countr_zero(occupied_));
    for (std::uint32_t rest = occupied_ & (occupied_ - 1); rest != 0; rest &= rest - 1) {
        const auto queue = static_cast<isa::Queue>(std::countr_zero(rest));
        if (age(queue) < age(found)) found = queue;
    }
    return found;
}

cost::Stall Scoreboard::holdup(std::optional<isa::Queue> queue) const {
    if (is_idle()) return cost::Stall::issue;
    if (!queue || !is_occupied(*queue)) queue = oldest();
    for (int hops = 0; hops < isa::queue_count && queue && is_occupied(*queue); ++hops) {
        if (is_running(*queue)) return stall_behind(first(*queue).command);
        queue = blocker(*queue);
    }
    return cost::Stall::issue;
}

std::string Scoreboard::describe_waits() const {
    std::string text;
    for (std::uint32_t rest = waiting(); rest != 0; rest &= rest - 1) {
        const auto queue = static_cast<isa::Queue>(std::countr_zero(rest));
        const std::optional<isa::Queue> other = blocker(queue);
        if (!other) continue;
        text += fmt::format("{}{} waits for token {} of {}, which has given {}", text.empty() ? "" : "; ",
                            name_of(first(queue)), first(queue).command.waits_for[*other], isa::queue_title(*other),
                            finished_[*other]);
    }
    return text;
}

}  // namespace qboard::board
