#pragma once

#include <cstdint>
#include <optional>

#include "models/isa/command.h"

namespace qboard::cost {

struct MacArrayConfig {
    std::int64_t rows = 32;
    std::int64_t cols = 32;
    /// Arrays that share each command.
    std::int64_t count = 1;
    /// None: the mapper chooses for each layer.
    std::optional<isa::Dataflow> dataflow = isa::Dataflow::weight_stationary;
};

struct ScratchpadConfig {
    double size_kib = 256;

    std::uint32_t bytes() const { return static_cast<std::uint32_t>(size_kib * 1024); }
};

struct AccumulatorConfig {
    double size_kib = 64;
    /// None: as wide as the network needs. The compiler fills it in before a board is built.
    std::optional<std::int64_t> bits;

    std::uint32_t words() const { return static_cast<std::uint32_t>(size_kib * 8192 / bits.value_or(32)); }
};

struct QuantizerConfig {
    std::int64_t lanes = 32;
};

struct DmaConfig {
    /// With two or more, the last one stores and the others load.
    std::int64_t channels = 3;
};

enum class Objective : std::uint8_t { cycles, energy, energy_delay };

/// What the compiler may do for this board.
struct MapperConfig {
    Objective objective = Objective::cycles;
    bool keep_on_chip = true;
    bool fuse = true;
    bool prefetch = true;
    /// Weights lie in DRAM tile by tile, rather than as one matrix.
    bool tiled_weights = true;
};

struct BoardConfig {
    double clock_mhz = 1000;
    MacArrayConfig mac_array;
    ScratchpadConfig scratchpad;
    AccumulatorConfig accumulator;
    QuantizerConfig quantizer;
    DmaConfig dma;
    MapperConfig mapper;
};

}  // namespace qboard::cost
