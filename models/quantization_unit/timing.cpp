#include "models/quantization_unit/timing.h"

#include <cmath>

#include "models/numeric/convert.h"

namespace qboard::cost {
namespace {

/// Bias, multiply, round, shift and two clamps.
constexpr int requantize_operations = 6;
/// Finding a minifloat's exponent, or an MX block's.
constexpr int normalize_operations = 2;

void use_lanes(const QuantizerConfig& config, double elements, int operations, double multiply_pj, Meter& meter) {
    const double rounds = std::ceil(operations / real(config.alus_per_lane));
    meter.cost.latency = real(config.pipeline_stages);
    meter.cost.cycles = std::ceil(elements / real(config.lanes)) * rounds;
    meter.charge(elements * (operations * meter.circuits.technology.int32_add_pj + multiply_pj));
}

}  // namespace

void QuantizerTiming::price(const isa::Requantize& command, Meter& meter) const {
    const double elements = real(command.rows) * command.columns;
    const numeric::Format& format = command.output.format;
    const bool normalizes = format.kind == numeric::FormatKind::minifloat || format.is_block_scaled();
    meter.read_sums(elements);
    meter.read(isa::Role::parameters, command.scales.size);
    meter.write(bytes_of(command.output, elements));
    use_lanes(config, elements, requantize_operations + (normalizes ? normalize_operations : 0),
              meter.circuits.technology.int32_multiply_pj * meter.circuits.accumulator_bits / 32, meter);
}

void QuantizerTiming::price(const isa::Convert& command, Meter& meter) const {
    const double elements = real(command.rows) * command.columns;
    meter.read(isa::Role::input, bytes_of(command.input, elements));
    meter.read(isa::Role::parameters, command.scales.size);
    meter.write(bytes_of(command.output, elements));
    use_lanes(config, elements,
              numeric::conversion_operations(command.input.format, command.output.format, command.shifts_only),
              command.shifts_only ? 0 : meter.circuits.technology.int32_multiply_pj, meter);
}

double QuantizerTiming::area_um2(const Circuits& circuits) const {
    return real(config.lanes) *
           circuits.lane_um2(real(config.alus_per_lane), real(config.pipeline_stages), circuits.accumulator_bits);
}

}  // namespace qboard::cost
