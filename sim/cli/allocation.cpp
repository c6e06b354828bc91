#include <sys/mman.h>

#include <cstdlib>
#include <new>

// Large blocks ask for huge pages. Faulting in small ones is a large part of a short run: SystemC clears 3 MB as it
// loads, and weights and calibration touch hundreds more.
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

void* allocate_large(std::size_t size) {
    const std::size_t rounded = (size + huge_page_bytes / 2) / huge_page_bytes * huge_page_bytes;
    void* block = nullptr;
    if (posix_memalign(&block, huge_page_bytes, size > rounded ? size : rounded) != 0) return nullptr;
    madvise(block, rounded, MADV_HUGEPAGE);
    return block;
}

}  // namespace

void* operator new(std::size_t size) {
    void* block = size < huge_page_bytes ? std::malloc(size) : allocate_large(size);
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
