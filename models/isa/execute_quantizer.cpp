#include <algorithm>

#include "models/isa/channel_scales.h"
#include "models/isa/views.h"

// The quantization unit's commands, and the format controller's.
namespace qboard::isa {
namespace {

using numeric::ChannelScale;

/// Lasts until the next call.
std::span<const ChannelScale> read_scales(ChipMemory memory, Buffer buffer, SumType type, std::size_t columns) {
    thread_local numeric::Scratch scratch;
    const std::size_t size = channel_scale_bytes(type);
    const auto records = bytes_of(memory, buffer, columns * size, "scale");
    const auto scales = scratch.take<ChannelScale>(columns);
    for (std::size_t i = 0; i < columns; ++i) scales[i] = read_channel_scale(type, records.subspan(i * size, size));
    return scales;
}

}  // namespace

Exceptions execute(const Requantize& command, ChipMemory memory) {
    const std::size_t elements = elements_of({command.rows, command.columns});
    const numeric::Tile output = output_of(memory, command.output, elements);
    if (command.sums.type == SumType::float32 && !output.format.is_float()) {
        throw Fault("float32 sums need a float32 output");
    }
    const auto scales = read_scales(memory, command.scales, command.sums.type, command.columns);
    return visit_sums(memory, command.sums, elements, [&]<class Sum>(std::span<Sum> sums) {
        return encode_tile<Sum>(sums, scales, command.clamp, output);
    });
}

Exceptions execute(const Convert& command, ChipMemory memory) {
    const std::size_t elements = elements_of({command.rows, command.columns});
    const ChannelScale shared{.multiplier = command.multiplier};
    const auto scales = command.scales.size == 0 ? std::span(&shared, 1)
                                                 : read_scales(memory, command.scales, SumType::int32, command.columns);
    return convert_tile(tile_of(memory, command.input, elements, "input"), scales, {},
                        output_of(memory, command.output, elements));
}

void execute(const Inspect& command, ChipMemory memory, ControllerState& state) {
    thread_local numeric::Scratch scratch;
    const numeric::Tile tile = tile_of(memory, command.input, elements_of({command.rows, command.columns}), "input");
    if (!tile.format.is_float()) throw Fault("the format controller inspects only floats");
    if (tile.format.kind == numeric::FormatKind::float64 && command.mode == Inspect::Mode::plain) {
        return state.statistics.add(levels_of<double>(tile, scratch));
    }
    const auto values = levels_of<float>(tile, scratch);
    switch (command.mode) {
        case Inspect::Mode::plain:
            state.statistics.add(values);
            break;
        case Inspect::Mode::normalize_rows:
            for (std::size_t first = 0; first < values.size(); first += command.columns) {
                const auto row = values.subspan(first, command.columns);
                state.statistics.add_normalized(row, numeric::peak_of(row));
            }
            break;
        case Inspect::Mode::start_peak:
            state.peak = numeric::peak_of(values);
            break;
        case Inspect::Mode::raise_peak:
            state.peak = std::max(state.peak, numeric::peak_of(values));
            break;
        case Inspect::Mode::normalize_by_peak:
            state.statistics.add_normalized(values, state.peak);
            break;
    }
}

numeric::Selection execute(const Select& command, ControllerState& state) {
    const numeric::Format& format = command.request.format;
    if (command.request.is_automatic ? format.bits < 4 || format.bits > 8 : !is_valid(format)) {
        throw Fault("the format controller needs a valid format, or a width from 4 to 8 bits to choose in");
    }
    const numeric::Selection selection = select_format(state.statistics, command.request);
    state = {};
    return selection;
}

}  // namespace qboard::isa
