#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "models/cost/config.h"
#include "models/isa/footprint.h"

namespace qboard::board {

/// A command from its issue to its end.
struct Job {
    isa::Command command;
    isa::Footprint footprint{isa::EndLayer{}};
    /// For each memory, a bit for each 64th that the footprint touches, and that it writes. Most pairs of jobs need
    /// no closer look.
    std::array<std::uint64_t, 2> touched{};
    std::array<std::uint64_t, 2> written{};
    /// Its place in the program.
    std::uint64_t sequence = 0;
    std::uint64_t issued_at = 0;
};

/// The queues and their tokens: who runs, who may start, and who waits for whom.
class Scoreboard {
public:
    /// `config.accumulator.bits` sets how many words the accumulator has.
    explicit Scoreboard(const cost::BoardConfig& config);

    /// Throws `isa::Fault` if the board has no such queue, or the queue's unit cannot run the command.
    void check_queue(const isa::Command& command) const;
    /// Throws `isa::Fault` if the command reaches outside an on-chip memory.
    void push(const isa::Command& command, std::uint64_t issued_at);
    /// Throws `isa::Fault` if an earlier, unfinished command conflicts with the queue's first.
    const Job& start(isa::Queue queue);
    void finish(isa::Queue queue);
    /// Forgets every command that has not started.
    void drop_waiting();
    /// For a new program, whose tokens count from 0.
    void reset();

    std::uint64_t pushed() const { return next_sequence_; }
    bool is_idle() const { return occupied_ == 0; }
    bool is_full(isa::Queue queue) const { return queues_[queue].pushed - finished_[queue] == depth_; }
    bool is_running(isa::Queue queue) const { return (running_ >> queue & 1) != 0; }
    /// A bit for each queue whose first command has not started.
    std::uint32_t waiting() const { return occupied_ & ~running_; }
    const Job& first(isa::Queue queue) const { return queues_[queue].jobs[finished_[queue] & index_mask_]; }

    /// A queue whose token the first command of `queue` still lacks.
    std::optional<isa::Queue> blocker(isa::Queue queue) const;

    /// Whether the first command of `queue` needed the token that `giver` gave last.
    bool awaited_last_token(isa::Queue queue, isa::Queue giver) const {
        return first(queue).command.waits_for[giver] == finished_[giver];
    }

    /// The queue whose first command has the lowest layer, and of those came first. Some queue must have a command.
    isa::Queue oldest() const;

    /// What holds up `queue`, followed to the unit that is busy. Without one, what holds up the oldest command.
    cost::Stall holdup(std::optional<isa::Queue> queue) const;

    std::string describe_waits() const;

private:
    struct Ring {
        std::vector<Job> jobs;
        std::uint32_t pushed = 0;
    };

    bool is_occupied(isa::Queue queue) const { return (occupied_ >> queue & 1) != 0; }
    void survey_footprint(Job& job) const;

    /// A queue that the board lacks has no room.
    std::array<Ring, isa::queue_count> queues_;
    isa::Tokens finished_{};
    std::uint32_t depth_;
    std::uint32_t index_mask_;
    /// By `isa::Memory`.
    std::array<std::uint32_t, 2> memory_sizes_;
    std::uint32_t occupied_ = 0;
    std::uint32_t running_ = 0;
    std::uint64_t next_sequence_ = 0;
};

}  // namespace qboard::board
