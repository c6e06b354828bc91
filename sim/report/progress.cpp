#include "sim/report/progress.h"

#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

namespace qboard::report {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view clear_line = "\r\033[K";
constexpr int bar_width = 30;

const Clock::time_point program_start = Clock::now();
const pid_t first_process = getpid();
std::atomic<const ProgressBar*> innermost = nullptr;
volatile std::sig_atomic_t is_drawn = 0;
sighandler_t earlier_handler = SIG_DFL;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

void tick_every(suseconds_t microseconds) {
    const itimerval timer{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

void show(std::string_view text) { is_drawn = write(STDERR_FILENO, text.data(), text.size()) > 0 ? 1 : 0; }

}  // namespace

bool ProgressBar::is_shown() { return getpid() == first_process && isatty(STDERR_FILENO) != 0; }

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)), outer_(innermost) {
    innermost = this;
    if (outer_ != nullptr || !is_shown()) return;
    earlier_handler = std::signal(SIGALRM, draw);
    tick_every(100'000);
}

ProgressBar::~ProgressBar() {
    innermost = outer_;
    if (outer_ != nullptr || !is_shown()) return;
    hide();
    std::signal(SIGALRM, earlier_handler);
}

void ProgressBar::hide() {
    tick_every(0);
    if (is_drawn != 0) show(clear_line);
    is_drawn = 0;
}

// A signal handler, so it allocates nothing.
void ProgressBar::draw(int /*signal*/) {
    const ProgressBar* shown = innermost;
    if (shown == nullptr || seconds_since(program_start) < 1) return;
    for (const ProgressBar* bar = shown; bar != nullptr; bar = bar->outer_) {
        if (bar->share_ > 0) shown = bar;
    }
    const double share = std::min(1.0, +shown->share_);
    const auto seconds = static_cast<std::int64_t>(share > 0 ? seconds_since(shown->start_) * (1 - share) / share
                                                             : seconds_since(program_start));
    const int filled = static_cast<int>(share * bar_width);
    std::array<char, 128> line{};
    const auto end = share > 0 ? fmt::format_to_n(line.data(), line.size(), "{}{} [{:#<{}}{:<{}}] {:3}%  {}:{:02} left",
                                                  clear_line, shown->label_, "", filled, "", bar_width - filled,
                                                  static_cast<int>(100 * share), seconds / 60, seconds % 60)
                               : fmt::format_to_n(line.data(), line.size(), "{}{}  {}:{:02} so far", clear_line,
                                                  shown->label_, seconds / 60, seconds % 60);
    const int earlier_error = errno;
    show({line.data(), end.out});
    errno = earlier_error;
}

}  // namespace qboard::report
