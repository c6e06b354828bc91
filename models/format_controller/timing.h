#pragma once

#include <tuple>

#include "models/common/meter.h"
#include "models/format_controller/commands.h"
#include "models/format_controller/config.h"

namespace qboard::cost {

/// The controller has no pipeline. It gathers `lanes` elements a cycle, and chooses in fixed times.
struct ControllerTiming {
    using Commands = std::tuple<isa::Inspect, isa::Select>;
    static ControllerTiming of(const auto& board) { return {board.controller}; }

    ControllerConfig config;

    void price(const isa::Inspect& command, Meter& meter) const;
    void price(const isa::Select& command, Meter& meter) const;
    double area_um2(const Circuits& circuits) const;
};

}  // namespace qboard::cost
