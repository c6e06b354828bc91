#include "sim/io/memory.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace qboard::io {

void require_memory(double bytes, std::string_view purpose) {
    static const double available = [] {
        double least = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
        if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
            least = std::min(least, static_cast<double>(limit.rlim_cur));
        if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) least = std::min(least, limit);
        return least;
    }();
    constexpr double gib = 1 << 30;
    if (bytes <= available) return;
    throw TooLittleMemory(
        fmt::format("{} needs {:.1f} GiB of memory, and this host has {:.1f} GiB; use a smaller network or "
                    "batch, or run with --timing-only",
                    purpose, bytes / gib, available / gib));
}

}  // namespace qboard::io
