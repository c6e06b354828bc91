#include <fmt/core.h>

#include <cmath>

#include "models/isa/command_fields.h"
#include "models/isa/encoding.h"
#include "models/isa/views.h"

namespace qboard::isa {
namespace {

using numeric::UInt128;

/// Twice the span of binary64's exponents.
constexpr int largest_shift = 4400;
/// The host keeps a copy of a depthwise tile's input for each output channel of a group.
constexpr std::uint64_t most_depthwise_copies = 1 << 27;

void require(bool holds, const char* rule) {
    if (!holds) throw Fault(rule);
}

// Rules for a part, whichever command it is in.

void check_part(const auto& /*part*/) {}

void check_part(const numeric::Format& format) {
    require(is_valid(format), "a command names no valid format");
    require(!format.is_block_scaled() || (format.zero_point == 0 && format.block_shift_limit < 255),
            "an MX format has no zero point, and shifts of at most 254");
}

void check_part(const numeric::Multiplier& multiplier) {
    require(multiplier.shift >= -largest_shift && multiplier.shift <= largest_shift,
            "a multiplier's shift must be from -4400 to 4400");
}

void check_part(const numeric::Clamp& clamp) {
    require(!std::isnan(clamp.lowest) && !std::isnan(clamp.highest), "a clamp's bounds must be numbers");
}

void check_part(const WindowAxis& axis) {
    require(axis.taps != 0 && axis.stride != 0 && axis.dilation != 0,
            "a window's taps, stride and dilation must be at least 1");
}

/// Ties each count to a buffer that holds as much, which bounds a command's cycles and the host's work.
class SizeCheck {
public:
    explicit SizeCheck(ChipMemory memory) : memory_(memory) {}

    void operator()(const Transfer& transfer) const {
        check_form(transfer);
        const auto loops = std::span(transfer.dimensions).first(transfer.rank);
        const Reach reach = reach_of(transfer);
        tile_bytes(memory_, transfer, reach);
        if (transfer.indices.size != 0) bytes_of(memory_, transfer.indices, loops[0].count * sizeof(float), "index");
        if (reach.tile_bits == 0) return;

        const UInt128 scratchpad_bits = UInt128{memory_.scratchpad.size()} * 8;
        UInt128 moved_bits = transfer.element_bits;
        for (const Dimension& loop : loops) {
            moved_bits *= loop.count;
            require(moved_bits <= scratchpad_bits, "a transfer moves more than the scratchpad holds");
        }
        const UInt128 home_end = transfer.home_bit + reach.home_bits;
        require(home_end >> 63 == 0, "a transfer's home must end within 2^60 bytes");
        if (transfer.space == Space::dram) return;

        require(home_end <= scratchpad_bits, "a transfer's home lies outside the scratchpad");
        const HomeRange home = home_range(transfer);
        require(
            !transfer.tile.overlaps({static_cast<std::uint32_t>(home.address), static_cast<std::uint32_t>(home.size)}),
            "a transfer's tile overlaps its home");
    }

    void operator()(const Multiply& command) const {
        const auto [inputs, weights, sums] = sizes_of(command);
        holds(command.input, inputs);
        holds(command.weights, weights);
        accumulator_bytes(memory_, command.sums.words, sums);
        require(
            command.groups == 1 || command.in_channels > 1 || inputs * command.out_channels <= most_depthwise_copies,
            "a depthwise tile's inputs times its output channels must be at most 2^27");
    }

    void operator()(const Requantize& command) const {
        const std::size_t elements = elements_of({command.rows, command.columns});
        accumulator_bytes(memory_, command.sums.words, elements);
        output_of(memory_, command.output, elements);
    }

    void operator()(const Convert& command) const {
        holds(command.input, elements_of({command.rows, command.columns}));
    }
    void operator()(const Inspect& command) const {
        holds(command.input, elements_of({command.rows, command.columns}));
    }
    void operator()(const Unary& command) const { holds(command.input, elements_of({command.elements})); }
    void operator()(const Where& command) const { holds(command.condition, elements_of({command.elements})); }

    void operator()(const Select& command) const {
        const int bits = command.request.format.bits;
        require(!command.request.is_automatic || (bits >= 4 && bits <= 8), "the controller chooses in 4 to 8 bits");
    }

    void operator()(const Binary& command) const {
        holds(command.left, elements_of({command.elements}));
        if (command.left.format.is_float() || command.right.format.is_float()) return;
        const numeric::BinaryFunction& function = command.function;
        for (const double factor : {function.left_factor, function.right_factor}) {
            require(factor >= 0 && factor <= 0x1p62 && factor == std::floor(factor),
                    "the factors of codes must be whole numbers from 0 to 2^62");
        }
        require(function.kind != numeric::BinaryKind::divide || function.right_factor != 0,
                "a divisor's factor cannot be 0");
    }

    void operator()(const Pool& pool) const {
        holds(pool.input, elements_of({pool.images, pool.rows.inputs, pool.cols.inputs, pool.channels}));
        const std::size_t outputs = elements_of({pool.images, pool.rows.outputs, pool.cols.outputs, pool.channels});
        if (pool.is_last) {
            output_of(memory_, pool.result.tile, outputs);
        } else {
            accumulator_bytes(memory_, pool.partials, outputs);
        }
    }

    void operator()(const RowOperation& command) const {
        holds(command.input, elements_of({command.rows, command.columns}));
        require(command.function.length >> 40 == 0, "a row's length must be below 2^40");
    }

    void operator()(const EndLayer& /*end*/) const {}

private:
    void holds(const Operand& operand, std::size_t elements) const { tile_of(memory_, operand, elements, "input"); }

    ChipMemory memory_;
};

}  // namespace

void validate(const Operation& operation, ChipMemory memory) {
    std::visit(
        [&]<class Kind>(const Kind& command) {
            if constexpr (HasFields<Kind>) {
                for_each_part(command, [](std::string_view, const auto& part, std::size_t) { check_part(part); });
            }
            const SizeCheck check(memory);
            check(command);
        },
        operation);
}

}  // namespace qboard::isa
