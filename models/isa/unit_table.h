#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include "models/dma/timing.h"
#include "models/format_controller/timing.h"
#include "models/mac_array/timing.h"
#include "models/quantization_unit/timing.h"
#include "models/vector_unit/timing.h"

namespace qboard::units {

struct UnitInfo {
    /// In traces, and of its SystemC module.
    std::string_view name;
    /// In messages.
    std::string_view title;
    std::uint8_t queue;
    /// What a layer waits for while the unit holds it up, and what the unit's energy and area are counted under.
    cost::Stall stall;
    cost::Component component;
    /// A unit with channels has up to this many, each with a queue and a module.
    int channels = 1;
};

template <class TimingModel, class SystemCModule>
struct Row : UnitInfo {
    using Timing = TimingModel;
    using Module = SystemCModule;
};

using cost::Component;
using cost::Stall;

/// The units of a core. The set of commands, their queues, the cost model and the core's wiring all follow from it.
/// The MAC array holds a layer up only by running another's command first, which is a matter of issue order.
inline constexpr std::tuple unit_table{
    Row<cost::MacArrayTiming, class MacArray>{{"mac_array", "the MAC array", 0, Stall::issue, Component::mac_array}},
    Row<cost::QuantizerTiming, class QuantizationUnit>{
        {"quantizer", "the quantization unit", 1, Stall::quantizer, Component::quantizer}},
    Row<cost::VectorTiming, class VectorUnit>{{"vector", "the vector unit", 2, Stall::vector, Component::vector}},
    Row<cost::ControllerTiming, class FormatController>{
        {"controller", "the format controller", 3, Stall::controller, Component::controller}},
    Row<cost::DmaTiming, class DmaChannel>{
        {"dma", "DMA channel", 4, Stall::dram_read, Component::interconnect, cost::DmaConfig::max_channels}},
};

template <class Visit>
constexpr void for_each_unit(Visit visit) {
    std::apply([&](const auto&... row) { (visit(row), ...); }, unit_table);
}

}  // namespace qboard::units
