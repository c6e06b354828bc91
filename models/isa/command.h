#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <variant>

#include "models/isa/transfer.h"
#include "models/numeric/elementwise.h"
#include "models/numeric/rows.h"
#include "models/numeric/selection.h"
#include "models/numeric/sliding_axis.h"

namespace qboard::isa {

using WindowAxis = numeric::SlidingAxis;

enum class Dataflow : std::uint8_t { weight_stationary, output_stationary, input_stationary };

/// MAC array: one tile of a convolution. A matrix product is the case of one tap and one column.
struct Multiply {
    /// [images][rows.inputs][cols.inputs][groups][in_channels]
    Operand input;
    /// [rows.taps][cols.taps][in_channels][groups][out_channels]
    Operand weights;
    /// [images][rows.outputs][cols.outputs][groups][out_channels]
    Sums sums;
    std::uint32_t images = 1;
    WindowAxis rows;
    WindowAxis cols;
    std::uint32_t groups = 1;
    /// Both for one group.
    std::uint32_t in_channels = 1;
    std::uint32_t out_channels = 1;
    /// Adds to the sums instead of replacing them.
    bool accumulates = false;
    Dataflow dataflow = Dataflow::weight_stationary;
};

/// Quantization unit: [rows][columns] sums to codes, or float sums to floats.
struct Requantize {
    Sums sums;
    /// A record for each column; see `channel_scales.h`.
    Buffer scales;
    numeric::Clamp clamp;
    Operand output;
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
};

/// Quantization unit: [rows][columns] floats to codes, codes to floats, or codes to other codes.
struct Convert {
    Operand input;
    Operand output;
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    /// The input's step over the output's, where a float's step is 1.
    numeric::Multiplier multiplier;
    /// If not empty, a record for each column (of `SumType::int32`) whose multiplier serves instead.
    Buffer scales;
    /// Every multiplier is a power of two, so the ALU only shifts. Known before calibration, as cycles must be.
    bool shifts_only = false;
    /// If not negative, the entry of the controller's table that sets the output's format and the multiplier.
    std::int32_t table_entry = -1;
};

/// Format controller: adds [rows][columns] floats to its statistics.
struct Inspect {
    enum class Mode : std::uint8_t {
        plain,
        /// Each row is a channel, divided by its own peak.
        normalize_rows,
        /// For a channel longer than a tile: start its peak, raise it, then gather under it.
        start_peak,
        raise_peak,
        normalize_by_peak,
    };
    Operand input;
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    Mode mode = Mode::plain;
};

/// Format controller: chooses a format and step from its statistics, stores them in its table, and starts afresh.
struct Select {
    numeric::SelectionRequest request;
    std::uint32_t table_entry = 0;
};

/// How the vector unit turns a result into an element of its output tile.
struct Result {
    Operand tile;
    numeric::Multiplier multiplier;
    numeric::Clamp clamp;
};

/// Vector unit: a function of each element.
struct Unary {
    Operand input;
    numeric::UnaryFunction function;
    /// For codes, unless the function is the identity.
    Buffer table;
    Result result;
    std::uint32_t elements = 1;
};

/// Vector unit: a function of each pair of elements.
struct Binary {
    Operand left;
    Operand right;
    numeric::BinaryFunction function;
    Result result;
    std::uint32_t elements = 1;
};

/// Vector unit: the maximum or sum of each window of [images][rows.inputs][cols.inputs][channels].
struct Pool {
    Operand input;
    bool takes_maximum = false;
    std::uint32_t images = 1;
    WindowAxis rows;
    WindowAxis cols;
    std::uint32_t channels = 1;
    /// A window larger than a tile comes in parts. Those before the last leave their totals in `partials`, in
    /// accumulator words, and write no result.
    bool is_first = true;
    bool is_last = true;
    Buffer partials;
    Result result;
};

/// Vector unit: softmax or a norm along each of [rows][columns].
struct RowOperation {
    static constexpr std::int8_t all_passes = -1;

    Operand input;
    numeric::RowFunction function;
    Buffer parameters;
    Result result;
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    /// A row longer than a tile comes alone, in parts, once for each gathering pass and once more to be written.
    std::int8_t pass = all_passes;
    bool starts_row = true;
};

/// Command processor: the layer has no further command. Takes no time and no place in a queue.
struct EndLayer {};

/// Vector unit: the element of `chosen` where `condition` is not 0, and elsewhere that of `other`. The element that is
/// left out has no effect, even if it is NaN.
struct Where {
    Operand condition;
    Operand chosen;
    Operand other;
    std::uint32_t elements = 1;
    /// Its multiplier serves the elements of `chosen`.
    Result result;
    numeric::Multiplier other_multiplier;
};

/// An opcode is a place in this list, so a new operation goes at its end.
using Operation = std::variant<Transfer, Multiply, Requantize, Convert, Inspect, Select, Unary, Binary, Pool,
                               RowOperation, EndLayer, Where>;

/// Each unit, and each DMA channel, runs its own queue in order. Channel `c` has queue `first_dma_queue + c`.
using Queue = std::uint8_t;
inline constexpr Queue mac_queue = 0;
inline constexpr Queue quantizer_queue = 1;
inline constexpr Queue vector_queue = 2;
inline constexpr Queue controller_queue = 3;
inline constexpr Queue first_dma_queue = 4;
inline constexpr int max_dma_channels = 8;
inline constexpr int queue_count = first_dma_queue + max_dma_channels;

/// The queue of the unit that runs this operation; for a transfer, that of the first channel.
inline Queue home_queue(const Operation& operation) {
    constexpr Queue no_queue = queue_count;
    constexpr std::array queues{first_dma_queue,  mac_queue,        quantizer_queue, quantizer_queue,
                                controller_queue, controller_queue, vector_queue,    vector_queue,
                                vector_queue,     vector_queue,     no_queue,        vector_queue};
    static_assert(queues.size() == std::variant_size_v<Operation>);
    return queues.at(operation.index());
}

/// For each queue, how many of its commands must have finished since the program started.
using Tokens = std::array<std::uint32_t, queue_count>;

struct Command {
    Operation operation;
    Queue queue = 0;
    /// The layer whose counters it adds to. Layers are numbered from 0 and end in order.
    std::uint32_t layer = 0;
    Tokens waits_for{};
    /// Above 0, the host waits for the board to be idle, and then works this long before it issues the command.
    std::uint32_t host_cycles = 0;
};

/// Takes a program's commands in order. On a board, `push` returns when the command has a place in its queue.
class CommandSink {
public:
    virtual ~CommandSink() = default;
    virtual void push(const Command& command) = 0;
};

/// Generates its commands as they are consumed.
using Program = std::function<void(CommandSink&)>;

}  // namespace qboard::isa
