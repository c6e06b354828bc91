#include "models/numeric/packing.h"

#include <cstring>

#include "models/numeric/instruction_set.h"

// Eight codes are `bits` whole bytes. Three halvings move them within one word, in loops that compilers vectorize.
namespace qboard::numeric {
namespace {

struct Halves {
    std::uint64_t of_eight;
    std::uint64_t of_four;
    std::uint64_t of_two;
};

Halves low_halves(int bits) {
    return {code_mask(4 * bits), code_mask(2 * bits) * std::uint64_t{0x0000000100000001},
            code_mask(bits) * std::uint64_t{0x0001000100010001}};
}

void spread(const std::byte* __restrict packed, int bits, std::size_t count, std::uint64_t* __restrict words) {
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&words[i], packed + i * bits, 8);
    const Halves low = low_halves(bits);
    for (std::size_t i = 0; i < count; ++i) {
        std::uint64_t word = words[i];
        word = (word & low.of_eight) | ((word >> (4 * bits)) & low.of_eight) << 32;
        word = (word & low.of_four) | ((word >> (2 * bits)) & low.of_four) << 16;
        words[i] = (word & low.of_two) | ((word >> bits) & low.of_two) << 8;
    }
}

/// Packs in place.
void squeeze(std::uint8_t* codes, int bits, std::size_t count) {
    const Halves low = low_halves(bits);
    for (std::size_t i = 0; i < count; ++i) {
        std::uint64_t word = 0;
        std::memcpy(&word, codes + 8 * i, 8);
        word = (word & low.of_two) | ((word >> 8) & low.of_two) << bits;
        word = (word & low.of_four) | ((word >> 16) & low.of_four) << (2 * bits);
        word = (word & low.of_eight) | (word >> 32) << (4 * bits);
        std::memcpy(codes + 8 * i, &word, 8);
    }
    for (std::size_t i = 1; i < count; ++i) std::memmove(codes + i * bits, codes + 8 * i, 8);
}

}  // namespace

std::span<const std::uint8_t> unpack_narrow(const Tile& tile, Scratch& scratch) {
    if (tile.format.bits == 8) return {reinterpret_cast<const std::uint8_t*>(tile.codes), tile.elements};
    const auto words = scratch.take<std::uint64_t>((tile.elements + 7) / 8);
    vectorized([=] { spread(tile.codes, tile.format.bits, words.size(), words.data()); });
    return {reinterpret_cast<const std::uint8_t*>(words.data()), tile.elements};
}

std::span<const Code> unpack_wide(const Tile& tile, Scratch& scratch) {
    const auto codes = scratch.take<Code>(tile.elements);
    const int bits = tile.format.bits;
    if (bits == 16) {
        vectorized([=, packed = tile.codes] {
            for (std::size_t i = 0; i < codes.size(); ++i) {
                std::uint16_t code = 0;
                std::memcpy(&code, packed + 2 * i, 2);
                codes[i] = code;
            }
        });
        return codes;
    }
    for (std::size_t i = 0; i < codes.size(); ++i) {
        std::uint64_t word = 0;
        std::memcpy(&word, tile.codes + i * bits / 8, 8);
        codes[i] = static_cast<Code>(word >> (i * bits % 8)) & code_mask(bits);
    }
    return codes;
}

void pack(std::span<std::uint8_t> codes, const Tile& tile) {
    const int bits = tile.format.bits;
    if (bits < 8) {
        std::memset(codes.data() + codes.size(), 0, 8);
        vectorized([=] { squeeze(codes.data(), bits, (codes.size() + 7) / 8); });
    }
    std::memcpy(tile.codes, codes.data(), (codes.size() * bits + 7) / 8);
}

void pack(std::span<Code> codes, const Tile& tile) {
    const int bits = tile.format.bits;
    std::byte* next = tile.codes;
    if (bits == 16) {
        return vectorized([=] {
            for (std::size_t i = 0; i < codes.size(); ++i) {
                const auto code = static_cast<std::uint16_t>(codes[i]);
                std::memcpy(next + 2 * i, &code, 2);
            }
        });
    }
    if (bits == 32) {
        std::memcpy(next, codes.data(), codes.size_bytes());
        return;
    }
    std::uint64_t pending = 0;
    int pending_bits = 0;
    for (const Code code : codes) {
        pending |= std::uint64_t{code & code_mask(bits)} << pending_bits;
        pending_bits += bits;
        if (pending_bits < 32) continue;
        std::memcpy(next, &pending, 4);
        next += 4;
        pending >>= 32;
        pending_bits -= 32;
    }
    std::memcpy(next, &pending, (pending_bits + 7) / 8);
}

}  // namespace qboard::numeric
