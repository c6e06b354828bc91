#include "models/memory/storage.h"

#include <sys/mman.h>

#include <new>

#include "models/common/views.h"

namespace qboard::memory {

Storage::Storage(std::uint64_t size) {
    void* start = mmap(nullptr, size + isa::memory_slack_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    bytes_ = {static_cast<std::byte*>(start), size};
}

Storage::~Storage() { munmap(bytes_.data(), bytes_.size() + isa::memory_slack_bytes); }

}  // namespace qboard::memory
