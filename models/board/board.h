#pragma once

#include "models/board/mode.h"
#include "models/fabric/interconnect.h"
#include "models/fabric/sram.h"
#include "models/units/command_processor.h"
#include "models/units/dma_channel.h"
#include "models/units/mac_array.h"
#include "models/units/quantization_unit.h"
#include "models/units/vector_unit.h"

namespace qboard::board {

/// The accelerator: its units, wired to its on-chip memories. Main memory is outside it.
class Board : public sc_core::sc_module {
public:
    tlm::tlm_initiator_socket<32, fabric::Protocol> memory{"memory"};

    Board(const sc_core::sc_module_name& name, const cost::BoardConfig& config, Mode mode,
          const sc_core::sc_time& clock_period);

    units::CommandProcessor& processor() { return processor_; }
    const units::FormatTable& formats() const { return controller_; }

private:
    void attach(units::Unit& unit);

    cost::CostModel model_;
    fabric::Arbiter arbiter_;
    fabric::Sram scratchpad_;
    fabric::Sram accumulator_;
    fabric::Interconnect interconnect_;
    units::CommandProcessor processor_;
    units::MacArray mac_array_{"mac_array"};
    units::QuantizationUnit quantizer_{"quantizer"};
    units::VectorUnit vector_{"vector"};
    units::FormatController controller_{"controller"};
    sc_core::sc_vector<units::DmaChannel> dma_{"dma"};
};

}  // namespace qboard::board
