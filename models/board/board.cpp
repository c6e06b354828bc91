#include "models/board/board.h"

namespace qboard::board {

Board::Board(const sc_core::sc_module_name& name, const cost::BoardConfig& config, Mode mode, fabric::Clock clock)
    : sc_module(name),
      model_(config),
      arbiter_(clock),
      scratchpad_("scratchpad", config.scratchpad.bytes(), mode == Mode::values, arbiter_),
      accumulator_("accumulator", config.accumulator.words() * isa::accumulator_word_bytes, mode == Mode::values,
                   arbiter_),
      processor_("processor", model_, clock) {
    attach(mac_array_);
    attach(quantizer_);
    attach(vector_);
    attach(controller_);
    quantizer_.formats.bind(controller_);

    dma_.init(config.dma.channels, [](const char* channel_name, std::size_t channel) {
        return new units::DmaChannel(channel_name, static_cast<int>(channel));
    });
    for (std::size_t channel = 0; channel < dma_.size(); ++channel) attach(dma_[channel]);
}

void Board::connect(fabric::Target& memory) {
    for (std::size_t channel = 0; channel < dma_.size(); ++channel) dma_[channel].bus.bind(memory.socket);
}

void Board::attach(units::Unit& unit) {
    unit.jobs.bind(processor_);
    unit.scratchpad.bind(scratchpad_.socket);
    unit.accumulator.bind(accumulator_.socket);
}

}  // namespace qboard::board
