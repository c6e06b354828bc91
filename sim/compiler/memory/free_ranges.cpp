#include "sim/compiler/memory/free_ranges.h"

#include <algorithm>

namespace qboard::compiler {

ByteRange FreeRanges::largest() const {
    return ranges_.empty() ? ByteRange{} : *std::ranges::max_element(ranges_, {}, &ByteRange::size);
}

void FreeRanges::take(ByteRange taken) {
    const auto first = std::ranges::upper_bound(ranges_, taken.address, {}, &ByteRange::end);
    const auto last = std::ranges::lower_bound(first, ranges_.end(), taken.end(), {}, &ByteRange::address);
    if (first == last || taken.size == 0) return;
    const std::uint64_t begin = first->address;
    const std::uint64_t end = (last - 1)->end();
    auto place = ranges_.erase(first, last);
    if (end > taken.end()) place = ranges_.insert(place, {taken.end(), end - taken.end()});
    if (begin < taken.address) ranges_.insert(place, {begin, taken.address - begin});
}

void FreeRanges::give_back(ByteRange freed) {
    auto place = ranges_.insert(std::ranges::lower_bound(ranges_, freed.address, {}, &ByteRange::address), freed);
    if (place != ranges_.begin()) --place;
    while (place + 1 != ranges_.end() && place->address <= freed.address) {
        if (place->end() == place[1].address) {
            place->size += place[1].size;
            ranges_.erase(place + 1);
        } else {
            ++place;
        }
    }
}

}  // namespace qboard::compiler
