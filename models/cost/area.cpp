#include <algorithm>

#include "models/cost/cost_model.h"

namespace qboard::cost {
namespace {

/// Decoders and sense amplifiers of one bank, as KiB of cells.
constexpr double bank_overhead_kib = 0.25;
/// One command in its queue.
constexpr double command_kib = 0.125;
/// 256 exponents with three 64-bit totals each, and the table of formats.
constexpr double controller_kib = 8;
/// Address and length of a request in flight.
constexpr double request_bits = 48;

double real(std::int64_t value) { return static_cast<double>(value); }

double cell_um2(const BoardConfig& config, double accumulator_bits) {
    const MacArrayConfig& array = config.mac_array;
    const Technology& technology = config.technology;
    double multipliers = 0;
    for (const MacRate& entry : array.rates) {
        multipliers = std::max(multipliers, entry.rate * entry.input_bits * entry.weight_bits / 64);
    }
    const double operand_registers = 2 + (array.overlap_folds ? 1 : 0) + (array.pack_groups ? 1 : 0);
    return multipliers * technology.int8_multiply_um2 + technology.int32_add_um2 * accumulator_bits / 32 +
           (8 * operand_registers + accumulator_bits) * technology.register_bit_um2;
}

}  // namespace

ByComponent CostModel::area_mm2() const {
    const Technology& technology = config_.technology;
    const MacArrayConfig& array = config_.mac_array;
    const auto lane_um2 = [&](std::int64_t adders, std::int64_t stages, double bits) {
        return (technology.int32_multiply_um2 + real(adders) * technology.int32_add_um2) * bits / 32 +
               real(stages) * bits * technology.register_bit_um2;
    };
    const auto memory_um2 = [&](double kib, double banks) {
        return (kib + banks * bank_overhead_kib) * technology.sram_kib_um2;
    };
    const double queued = real((isa::first_dma_queue + config_.dma.channels) * config_.command_processor.queue_depth);
    const double channel_bits = real(config_.dma.outstanding_requests) * request_bits + 16 * bus_bytes_;

    ByComponent area{};
    const auto set = [&](Component component, double um2) { area[static_cast<int>(component)] = um2 / 1e6; };
    set(Component::mac_array, real(array.rows * array.cols * array.count) * cell_um2(config_, accumulator_bits_));
    set(Component::quantizer,
        real(config_.quantizer.lanes) *
            lane_um2(config_.quantizer.alus_per_lane, config_.quantizer.pipeline_stages, accumulator_bits_));
    set(Component::vector, vector_lanes_ * lane_um2(4, config_.vector.pipeline_stages, 32));
    set(Component::controller,
        real(config_.controller.lanes) * lane_um2(3, 2, 32) + memory_um2(controller_kib + queued * command_kib, 2));
    set(Component::scratchpad, memory_um2(config_.scratchpad.size_kib, static_cast<double>(banks_)));
    set(Component::accumulator, memory_um2(config_.accumulator.size_kib, real(array.cols * array.count)));
    set(Component::interconnect, real(config_.dma.channels) * channel_bits * technology.register_bit_um2);
    return area;
}

}  // namespace qboard::cost
