#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/cost/dram_part.h"
#include "models/cost/technology.h"
#include "models/isa/command.h"

namespace qboard::cost {

struct CommandProcessorConfig {
    /// Commands that each queue holds, the running one included.
    std::int64_t queue_depth = 16;
    std::int64_t issue_cycles = 2;
    /// Above 0, a host starts each layer: it waits for the board to be idle, then takes this long.
    std::int64_t launch_cycles = 0;
};

/// MACs that one cell does in a cycle on operands of up to these widths.
struct MacRate {
    int input_bits = 8;
    int weight_bits = 8;
    double rate = 1;
};

struct MacArrayConfig {
    std::int64_t rows = 32;
    std::int64_t cols = 32;
    /// Arrays that share each command.
    std::int64_t count = 1;
    /// None: the mapper chooses for each layer.
    std::optional<isa::Dataflow> dataflow = isa::Dataflow::weight_stationary;
    /// Cells have a second register, so that a fold loads while the one before it runs.
    bool overlap_folds = true;
    /// Cycles that each fold spends on control, in which nothing streams.
    std::int64_t fold_cycles = 0;
    /// Kernel taps share the array's rows, rather than taking a fold each.
    bool pack_taps = true;
    /// Columns have their own inputs, so that groups run side by side.
    bool pack_groups = false;
    /// Weight-stationary: inputs stream in passes of at most this many, each from one row of the output.
    std::optional<std::int64_t> pass_length;
    std::int64_t min_pass_cycles = 1;
    /// The narrowest entry that holds both operands applies.
    std::vector<MacRate> rates{{8, 8, 1}, {8, 16, 0.5}, {16, 8, 0.5}, {16, 16, 0.25}, {32, 32, 0.0625}};
};

struct ScratchpadConfig {
    double size_kib = 256;
    /// None: enough to feed every unit at once.
    std::optional<std::int64_t> banks;
    /// What one bank reads or writes in a cycle.
    std::int64_t bank_bytes = 16;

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
    /// An element that needs more operations than this goes round its lane again.
    std::int64_t alus_per_lane = 8;
    std::int64_t pipeline_stages = 8;
};

struct VectorConfig {
    /// None: one for each column of the arrays.
    std::optional<std::int64_t> lanes;
    std::int64_t pipeline_stages = 6;
    /// Cycles that a lane spends on a division, or on a float function that has no table.
    std::int64_t function_cycles = 4;
};

/// The format controller's four stages: gather, fit, search and choose.
struct ControllerConfig {
    std::int64_t lanes = 8;
    std::int64_t fit_cycles = 400;
    /// For each candidate format.
    std::int64_t search_cycles = 120;
    std::int64_t choose_cycles = 16;
};

struct DmaConfig {
    /// With two or more, the last one stores and the others load.
    std::int64_t channels = 3;
    /// A request covers at most one aligned block of this size.
    std::int64_t request_bytes = 256;
    /// For each channel.
    std::int64_t outstanding_requests = 64;
    /// Cycles from one request of a channel to its next.
    double read_request_cycles = 1;
    double write_request_cycles = 1;
    /// Cycles to translate the address of each 4 KiB page that a transfer enters.
    std::int64_t page_cycles = 0;
};

struct InterconnectConfig {
    /// None: as wide as the DRAM needs.
    std::optional<std::int64_t> bytes_per_cycle;
    /// There and back.
    std::int64_t latency_cycles = 10;
};

/// A host's cache in front of the DRAM. With one, the DRAM's settings describe a hit.
struct CacheConfig {
    /// 0 for none.
    double size_kib = 0;
    /// For each 64-byte line of a tensor that is too large to stay in the cache.
    std::int64_t miss_cycles = 30;
};

struct DramConfig {
    DramPart part;
    std::int64_t channels = 4;
    /// Bursts that a channel writes before its bus turns round.
    std::int64_t write_batch = 64;
    /// A flat rate for all channels together, in place of the part's bursts, rows and refresh.
    std::optional<double> bytes_per_cycle;
};

enum class Objective : std::uint8_t { cycles, energy, energy_delay, compute_cycles };

/// What the compiler may do for this board.
struct MapperConfig {
    Objective objective = Objective::cycles;
    bool keep_on_chip = true;
    bool fuse = true;
    bool prefetch = true;
    /// Weights lie in DRAM tile by tile, rather than as one matrix.
    bool tiled_weights = true;
    /// Tiles may stay in the scratchpad for their next use, and the loops over them may change places.
    bool reuse_tiles = true;
    /// Rows and columns that a stride passes over are left in DRAM.
    bool skip_unread_inputs = true;
    /// For a host that sizes each convolution's tile at run time, as Gemmini's library does: it cuts input and output
    /// channels alike until they fit, and then takes this long to add each input channel back.
    std::int64_t host_tiler_cycles = 0;
};

/// The defaults are the `edge` board.
struct BoardConfig {
    double clock_mhz = 1000;
    CommandProcessorConfig command_processor;
    MacArrayConfig mac_array;
    ScratchpadConfig scratchpad;
    AccumulatorConfig accumulator;
    QuantizerConfig quantizer;
    VectorConfig vector;
    ControllerConfig controller;
    DmaConfig dma;
    InterconnectConfig interconnect;
    CacheConfig cache;
    DramConfig dram;
    Technology technology;
    MapperConfig mapper;

    /// The settings that may be left to the board, resolved.
    std::int64_t vector_lanes() const;
    std::int64_t bus_bytes() const;
    std::int64_t scratchpad_banks() const;

    /// Infinite for ideal memory.
    double peak_dram_bytes_per_cycle() const;
    double cycles_per_dram_clock() const { return dram.part.tck_ps * clock_mhz / 1e6; }
};

}  // namespace qboard::cost
