#include "sim/report/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace qboard::report {
namespace {

constexpr const char* clear_line = "\r\033[K";
constexpr int bar_width = 30;

int open_bars = 0;

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), is_shown_(open_bars++ == 0 && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    --open_bars;
    if (is_drawn_) std::cerr << clear_line;
}

void ProgressBar::update(double share) {
    if (!is_shown_ || share <= 0 || Clock::now() < next_draw_) return;
    share = std::min(share, 1.0);
    next_draw_ = Clock::now() + std::chrono::milliseconds(100);
    const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
    const auto seconds_left = static_cast<std::int64_t>(elapsed * (1 - share) / share);
    std::cerr << fmt::format("{}{} [{:<{}}] {:3.0f}%  {}:{:02} left", clear_line, label_,
                             std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width, 100 * share,
                             seconds_left / 60, seconds_left % 60);
    is_drawn_ = true;
}

}  // namespace qboard::report
