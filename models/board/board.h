#pragma once

#include "models/board/mode.h"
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
    Board(const sc_core::sc_module_name& name, const cost::BoardConfig& config, Mode mode, fabric::Clock clock);

    /// Binds the DMA channels to what stands for main memory, which spends each transfer's time in `arbiter`.
    void connect(fabric::Target& memory);
    fabric::Arbiter& arbiter() { return arbiter_; }

    /// Forgets what earlier programs have left in the format controller. No program may be running.
    void reset() { controller_.reset(); }

    const cost::BoardConfig& config() const { return model_.config(); }
    units::CommandProcessor& processor() { return processor_; }
    const units::FormatTable& formats() const { return controller_; }
    isa::ChipMemory chip_memory() const { return {scratchpad_.bytes(), accumulator_.bytes()}; }

private:
    void attach(units::Unit& unit);

    cost::CostModel model_;
    fabric::Arbiter arbiter_;
    fabric::Sram scratchpad_;
    fabric::Sram accumulator_;
    units::CommandProcessor processor_;
    units::MacArray mac_array_{"mac_array"};
    units::QuantizationUnit quantizer_{"quantizer"};
    units::VectorUnit vector_{"vector"};
    units::FormatController controller_{"controller"};
    sc_core::sc_vector<units::DmaChannel> dma_{"dma"};
};

}  // namespace qboard::board
