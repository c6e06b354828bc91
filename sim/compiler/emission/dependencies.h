#pragma once

#include <vector>

#include "models/cost/config.h"
#include "models/isa/command.h"

namespace qboard::compiler {

/// Finds the tokens that each command must wait for, from the bytes that it shares with earlier ones.
///
/// It need only look at a few of those. A queue holds so many commands and runs them in order, so all but its latest
/// have finished; and each queue already knows some of the others' to have, through what it has waited for before.
class Dependencies {
public:
    explicit Dependencies(const cost::BoardConfig& board);

    /// Adds the next command of a queue, and raises its tokens from `barrier`.
    isa::Tokens add(isa::Queue queue, const isa::Operation& operation, const isa::Tokens& barrier);

    /// The tokens that all commands so far will have given.
    const isa::Tokens& pushed() const { return pushed_; }

private:
    /// In one line of addresses that holds all memories.
    struct Span {
        std::uint64_t begin;
        std::uint64_t end;
        bool writes;
    };

    struct Entry {
        std::vector<Span> spans;
        /// What has finished once this command has.
        isa::Tokens implies{};

        bool conflicts_with(const Entry& other) const;
    };

    Entry& entry(std::size_t queue, std::uint32_t token) { return recent_[queue * window_ + token % window_]; }

    std::size_t queues_;
    std::uint32_t window_;
    std::vector<Entry> recent_;
    isa::Tokens pushed_{};
};

}  // namespace qboard::compiler
