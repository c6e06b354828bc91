#include "sim/io/mapped_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "sim/io/error.h"
#include "sim/io/input_watch.h"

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

}  // namespace qboard::io
