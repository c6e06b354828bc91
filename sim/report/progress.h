#pragma once

#include <chrono>
#include <string>

namespace qboard::report {

/// A line on standard error, if that is a terminal and the program has run for a second. A timer draws it, so it moves
/// in work that reports nothing. Of bars inside one another it shows the outermost that knows its share, with the time
/// left, or else the innermost with the time so far. Worker processes show nothing.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    /// The share of the work that is done, from 0 to 1.
    void update(double share) { share_ = share; }
    /// Whether bars are drawn at all.
    static bool is_shown();
    /// Clears the line and draws no more, so that a result can be printed.
    static void hide();

private:
    static void draw(int signal);

    std::string label_;
    volatile double share_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    const ProgressBar* outer_;
};

}  // namespace qboard::report
