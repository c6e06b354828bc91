#include "models/format_controller/datapath.h"

#include <algorithm>

namespace qboard::isa {
namespace {

void check_request(const numeric::SelectionRequest& request) {
    const numeric::Format& format = request.format;
    require(request.is_automatic ? format.bits >= 4 && format.bits <= 8 : is_valid(format),
            "the format controller needs a valid format, or a width from 4 to 8 bits to choose in");
}

}  // namespace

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
    check_request(command.request);
    const numeric::Selection selection = select_format(state.statistics, command.request);
    state = {};
    return selection;
}

void check_sizes(const Inspect& command, ChipMemory memory) {
    check_holds(memory, command.input, elements_of({command.rows, command.columns}));
}

void check_sizes(const Select& command, ChipMemory /*memory*/) { check_request(command.request); }

}  // namespace qboard::isa
