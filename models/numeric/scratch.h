#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace qboard::numeric {

/// Bytes past the end of their data that kernels may read, so that they need only whole vectors.
inline constexpr std::size_t kernel_slack_bytes = 128;

/// Working memory that only grows, so a steady run allocates nothing. It is aligned for vectors, and has slack.
class Scratch {
public:
    /// Ends the life of what it gave before.
    template <class T>
    std::span<T> take(std::size_t count) {
        const std::size_t lines = (count * sizeof(T) + kernel_slack_bytes) / sizeof(Line) + 1;
        if (lines > lines_.size()) lines_.resize(lines);
        return {reinterpret_cast<T*>(lines_.data()), count};
    }

private:
    struct alignas(64) Line {
        std::byte bytes[64];
    };
    std::vector<Line> lines_;
};

}  // namespace qboard::numeric
