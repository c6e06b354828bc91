#pragma once

#include <chrono>
#include <string>

namespace qboard::report {

/// A bar with the time left, on standard error if that is a terminal. Work that ends within a second shows nothing,
/// and nor does a bar inside another, in this process or a worker.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    /// The share of the work that is done, from 0 to 1.
    void update(double share);

private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    bool is_shown_;
    bool is_drawn_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_ = start_ + std::chrono::seconds(1);
};

}  // namespace qboard::report
