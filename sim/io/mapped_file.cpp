#include "sim/io/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "sim/io/input_watch.h"
#include "sim/io/node.h"
#include "sim/io/text.h"

namespace qboard::io {

namespace fs = std::filesystem;

MappedFile::MappedFile(const fs::path& path) {
    const auto refuse = [&](std::string_view cause) {
        throw InputError(place_of(path), fmt::format("cannot read this file ({}); check the path", cause));
    };
    std::error_code error;
    const std::size_t size = fs::file_size(path, error);
    if (error) refuse(error == std::errc::not_supported ? "it is not a regular file" : error.message());
    if (size == 0) return;

    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) refuse(std::strerror(errno));
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int cause = errno;
    close(descriptor);
    if (start == MAP_FAILED) refuse(std::strerror(cause));
    mapping_ = std::shared_ptr<void>(start, [size](void* address) { munmap(address, size); });
    bytes_ = {static_cast<const std::byte*>(start), size};
    InputWatch::tell(path, text());
}

std::string_view MappedFile::text() const { return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()}; }

void MappedFile::release_pages() const { madvise(const_cast<std::byte*>(bytes_.data()), bytes_.size(), MADV_DONTNEED); }

std::string csv_line(const std::vector<Node>& cells) {
    std::string line;
    for (const Node& cell : cells) {
        if (&cell != cells.data()) line += ',';
        if (cell.is_null()) continue;
        std::string text = cell.is_list() || cell.is_map() ? to_yaml(cell) : valid_utf8(cell.as_text());
        if (cell.is_list() || cell.is_map()) text.pop_back();
        if (cell.is_number() && (text.ends_with(".inf") || text == ".nan")) std::erase(text, '.');
        const std::size_t first = text.find_first_not_of(" \t\r\n");
        if (cell.is_text() && first != std::string::npos && text.find_first_of("=+-@") == first)
            text.insert(0, 1, '\'');
        if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
            line += text;
            continue;
        }
        line += '"';
        for (const char c : text) line.append(c == '"' ? 2 : 1, c);
        line += '"';
    }
    return line + '\n';
}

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
    throw InputError(
        fmt::format("{} needs {:.1f} GiB of memory, and this host has {:.1f} GiB; use a smaller network or "
                    "batch, or run with --timing-only",
                    purpose, bytes / gib, available / gib));
}

}  // namespace qboard::io
