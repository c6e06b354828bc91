#pragma once

#include "models/isa/command.h"
#include "models/isa/fields.h"

// The fields of every command, for encoding, decoding and checking. A change here needs a new `encoding_version`.
namespace qboard::isa {

QBOARD_CHOICES(numeric::FormatKind, integer, minifloat, float32, float64);
QBOARD_CHOICES(numeric::Rounding, half_away, half_even);
QBOARD_CHOICES(numeric::SelectionRule, least_error, published);
QBOARD_CHOICES(numeric::UnaryKind, identity, affine, leaky_relu, elu, gelu, gelu_tanh, silu, sigmoid, tanh,
               hard_sigmoid, hard_swish, softplus, erf, exp, log, abs, power);
QBOARD_CHOICES(numeric::BinaryKind, add, subtract, multiply, divide, maximum, minimum, prelu, gate, equal, less,
               less_equal);
QBOARD_CHOICES(numeric::RowKind, softmax, log_softmax, layer_norm, rms_norm);
QBOARD_CHOICES(SumType, int32, int64, int128, float32);
QBOARD_CHOICES(Direction, load, store);
QBOARD_CHOICES(Space, dram, scratchpad);
QBOARD_CHOICES(Role, input, weights, parameters, output);
QBOARD_CHOICES(Dataflow, weight_stationary, output_stationary, input_stationary);
QBOARD_CHOICES(Inspect::Mode, plain, normalize_rows, start_peak, raise_peak, normalize_by_peak);

QBOARD_FIELDS(numeric::Format, kind, bits, is_signed, exponent_bits, reserved_codes, rounding, block_shift_limit,
              zero_point);
QBOARD_FIELDS(numeric::Multiplier, mantissa, shift);
QBOARD_FIELDS(numeric::Clamp, lowest, highest);
QBOARD_FIELDS(numeric::SlidingAxis, inputs, outputs, taps, stride, dilation, before);
QBOARD_FIELDS(numeric::SelectionRequest, format, is_automatic, power_of_two_step, rule);
QBOARD_FIELDS(numeric::UnaryFunction, kind, alpha, beta);
QBOARD_FIELDS(numeric::BinaryFunction, kind, left_factor, right_factor);
QBOARD_FIELDS(numeric::RowFunction, kind, length, to_exponent, epsilon);
QBOARD_FIELDS(Buffer, address, size);
QBOARD_FIELDS(Operand, codes, format, shifts, block_axis, block_inner);
QBOARD_FIELDS(Sums, words, type);
QBOARD_FIELDS(Result, tile, multiplier, clamp);
QBOARD_FIELDS(Dimension, count, tile_stride, home_stride);

QBOARD_FIELDS(Transfer, direction, space, role, element_bits, rank, fills, fill_code, home_bit, tile, tile_offset,
              dimensions, indices, index_limit, reuse_bytes);
QBOARD_FIELDS(Multiply, input, weights, sums, images, rows, cols, groups, in_channels, out_channels, accumulates,
              dataflow);
QBOARD_FIELDS(Requantize, sums, scales, clamp, output, rows, columns);
QBOARD_FIELDS(Convert, input, output, rows, columns, multiplier, scales, shifts_only, table_entry);
QBOARD_FIELDS(Inspect, input, rows, columns, mode);
QBOARD_FIELDS(Select, request, table_entry);
QBOARD_FIELDS(Unary, input, function, table, result, elements);
QBOARD_FIELDS(Binary, left, right, function, result, elements);
QBOARD_FIELDS(Pool, input, takes_maximum, images, rows, cols, channels, is_first, is_last, partials, result);
QBOARD_FIELDS(RowOperation, input, function, parameters, result, rows, columns, pass, starts_row);
QBOARD_FIELDS(Where, condition, chosen, other, elements, result, other_multiplier);

/// What comes before the operation in a record.
struct RecordHeader {
    std::uint8_t version = 0;
    std::uint8_t opcode = 0;
    Queue queue = 0;
    std::uint32_t layer = 0;
    std::uint32_t host_cycles = 0;
    Tokens waits_for{};
};
QBOARD_FIELDS(RecordHeader, version, opcode, queue, layer, host_cycles, waits_for);

inline constexpr std::size_t operation_offset = 64;

}  // namespace qboard::isa
