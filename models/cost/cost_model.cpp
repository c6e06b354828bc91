#include "models/cost/cost_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/cost/array_schedule.h"
#include "models/numeric/convert.h"

namespace qboard::cost {
namespace {

using isa::Role;

/// Bias, multiply, round, shift and two clamps.
constexpr int requantize_operations = 6;
/// Finding a minifloat's exponent, or an MX block's.
constexpr int normalize_operations = 2;

constexpr double page_bytes = 4096;
constexpr double cache_line_bytes = 64;

double real(std::int64_t value) { return static_cast<double>(value); }

double bytes_of(const isa::Operand& operand, double elements) {
    const double shift_bits = operand.format.is_block_scaled() ? 8.0 / numeric::block_size : 0;
    return elements * (operand.format.bits + shift_bits) / 8;
}

std::uint64_t whole(double count) { return static_cast<std::uint64_t>(std::ceil(count)); }

}  // namespace

/// The bill of one command, added up event by event.
class CostModel::Pricing {
public:
    Pricing(const CostModel& model, Activity* activity)
        : model_(model), config_(model.config_), technology_(config_.technology), activity_(activity) {}

    Cost total() {
        cost_.scratchpad_cycles += streamed_bytes_ / real(model_.banks_ * config_.scratchpad.bank_bytes);
        cost_.cycles = std::max({cost_.cycles, cost_.scratchpad_cycles, cost_.dram_cycles, cost_.bus_cycles});
        return cost_;
    }

    void operator()(const isa::Transfer& command) {
        const AccessPattern home = AccessPattern::at_home(command);
        const AccessPattern tile = AccessPattern::in_tile(command);
        const bool loads = command.direction == isa::Direction::load;
        const bool in_dram = command.space == isa::Space::dram;
        const double fill_bytes = command.fills ? command.tile.size : 0;
        count_scratchpad(command.role, loads, std::max(tile.bytes(), fill_bytes));
        count_scratchpad(Role::parameters, false, command.indices.size);
        if (!in_dram) count_scratchpad(command.role, !loads, home.bytes());
        if (in_dram && home.bytes() > 0) use_dram(command, home);
        // Copies on chip are then free too, or the mapper would send activations out to DRAM to save time.
        if (model_.dram_.takes_no_time()) return;

        const auto word_bytes = static_cast<std::uint64_t>(config_.scratchpad.bank_bytes);
        streamed_bytes_ = std::max(fill_bytes - tile.bytes(), 0.0) + command.indices.size;
        if (home.bytes() == 0) return;
        cost_.scratchpad_cycles = tile.bank_cycles(model_.banks_, word_bytes);
        if (!in_dram) cost_.scratchpad_cycles += home.bank_cycles(model_.banks_, word_bytes);
    }

    void operator()(const isa::Multiply& command) {
        const ArraySchedule plan = schedule(config_.mac_array, command);
        read(Role::input, bytes_of(command.input, plan.input_reads));
        read(Role::weights, bytes_of(command.weights, plan.weight_reads));
        count_sums(true, plan.sum_writes);
        count_sums(false, plan.sum_writes - (command.accumulates ? 0 : plan.outputs));
        charge(Component::mac_array,
               plan.macs * mac_pj(technology_, command.input.format, command.weights.format, model_.accumulator_bits_));
        cost_.cycles = plan.cycles;
        if (!activity_) return;
        activity_->macs +=
            std::uint64_t{command.rows.taps} * command.cols.taps * command.in_channels * whole(plan.outputs);
        activity_->array_input_reads += whole(plan.input_reads);
        activity_->array_weight_reads += whole(plan.weight_reads);
        activity_->peak_macs_per_cycle = model_.peak_macs_per_cycle(command.input.format, command.weights.format);
    }

    void operator()(const isa::Requantize& command) {
        const double elements = real(command.rows) * command.columns;
        const numeric::Format& format = command.output.format;
        const bool normalizes = format.kind == numeric::FormatKind::minifloat || format.is_block_scaled();
        count_sums(false, elements);
        read(Role::parameters, command.scales.size);
        write(command.output, elements);
        use_quantizer(elements, requantize_operations + (normalizes ? normalize_operations : 0),
                      technology_.int32_multiply_pj * model_.accumulator_bits_ / 32);
    }

    void operator()(const isa::Convert& command) {
        const double elements = real(command.rows) * command.columns;
        read(Role::input, bytes_of(command.input, elements));
        read(Role::parameters, command.scales.size);
        write(command.output, elements);
        use_quantizer(elements,
                      numeric::conversion_operations(command.input.format, command.output.format, command.shifts_only),
                      command.shifts_only ? 0 : technology_.int32_multiply_pj);
    }

    void operator()(const isa::Inspect& command) {
        const double passes = command.mode == isa::Inspect::Mode::normalize_rows ? 2 : 1;
        const double elements = passes * command.rows * command.columns;
        read(Role::input, bytes_of(command.input, elements));
        cost_.cycles = std::ceil(elements / real(config_.controller.lanes));
        // A 12-bit square and three totals.
        charge(Component::controller,
               elements * (technology_.int32_multiply_pj * 144 / 1024 + 3 * technology_.int32_add_pj));
    }

    void operator()(const isa::Select& command) {
        const ControllerConfig& controller = config_.controller;
        cost_.cycles = real(controller.choose_cycles);
        if (command.request.is_automatic) {
            const auto candidates = std::ssize(numeric::candidate_formats(command.request.format.bits));
            cost_.cycles += real(controller.fit_cycles + candidates * controller.search_cycles);
        }
        charge(Component::controller, cost_.cycles * float_step_pj());
    }

    void operator()(const isa::Unary& command) {
        const double elements = command.elements;
        const bool is_linear = command.function.kind == numeric::UnaryKind::identity ||
                               command.function.kind == numeric::UnaryKind::affine ||
                               command.function.kind == numeric::UnaryKind::leaky_relu;
        const bool is_slow = command.input.format.is_float() && !is_linear;
        read(Role::input, bytes_of(command.input, elements));
        read(Role::parameters, command.table.size);
        write(command.result.tile, elements);
        use_vector(elements * (is_slow ? function_cycles() : 1), command.input.format);
    }

    void operator()(const isa::Binary& command) {
        const double elements = command.elements;
        const bool is_slow = command.function.kind == numeric::BinaryKind::divide;
        read(Role::input, bytes_of(command.left, elements) + bytes_of(command.right, elements));
        write(command.result.tile, elements);
        use_vector(elements * (is_slow ? function_cycles() : 1), command.left.format);
    }

    void operator()(const isa::Where& command) {
        const double elements = command.elements;
        read(Role::input, bytes_of(command.condition, elements) + bytes_of(command.chosen, elements) +
                              bytes_of(command.other, elements));
        write(command.result.tile, elements);
        use_vector(elements, command.chosen.format);
    }

    void operator()(const isa::Pool& command) {
        const double outputs = real(command.images) * command.rows.outputs * command.cols.outputs * command.channels;
        const double reads = outputs * std::min(command.rows.taps, command.rows.inputs) *
                             std::min(command.cols.taps, command.cols.inputs);
        read(Role::input, bytes_of(command.input, reads));
        if (!command.is_first) count_sums(false, outputs);
        if (command.is_last) {
            write(command.result.tile, outputs);
        } else {
            count_sums(true, outputs);
        }
        use_vector(std::max(reads, outputs), command.input.format);
    }

    void operator()(const isa::RowOperation& command) {
        const int gathering = numeric::gathering_passes(command.function.kind);
        const bool is_whole = command.pass == isa::RowOperation::all_passes;
        const double passes = is_whole ? gathering + 1 : 1;
        const double elements = real(command.rows) * command.columns;
        const bool is_slow = command.input.format.is_float() && !numeric::is_norm(command.function.kind);
        read(Role::input, bytes_of(command.input, passes * elements));
        read(Role::parameters, command.parameters.size);
        if (is_whole || command.pass == gathering) write(command.result.tile, elements);
        use_vector(passes * elements * (is_slow ? function_cycles() : 1), command.input.format);
        // Each row needs one reciprocal or inverse root.
        cost_.cycles += command.rows * function_cycles();
    }

    void operator()(const isa::EndLayer& /*command*/) {}

private:
    void charge(Component component, double pj) {
        cost_.energy_pj += pj;
        if (activity_) activity_->energy_pj[static_cast<int>(component)] += pj;
    }

    static void count(Traffic& traffic, Role role, bool writes, double bytes) {
        (writes ? traffic.written : traffic.read)[static_cast<int>(role)] += whole(bytes);
    }

    void count_scratchpad(Role role, bool writes, double bytes) {
        charge(Component::scratchpad, bytes * model_.energy_.scratchpad_byte);
        if (activity_) count(activity_->scratchpad, role, writes, bytes);
    }

    void count_sums(bool writes, double words) {
        const double bytes = words * model_.accumulator_bits_ / 8;
        charge(Component::accumulator, bytes * model_.energy_.accumulator_byte);
        if (activity_) count(activity_->accumulator, Role::output, writes, bytes);
    }

    /// Units stream dense tiles, which use every bank evenly.
    void read(Role role, double bytes) {
        streamed_bytes_ += bytes;
        count_scratchpad(role, false, bytes);
    }

    void write(const isa::Operand& tile, double elements) {
        const double bytes = bytes_of(tile, elements);
        streamed_bytes_ += bytes;
        count_scratchpad(Role::output, true, bytes);
    }

    void use_dram(const isa::Transfer& command, const AccessPattern& home) {
        const DramTiming::Service service = model_.dram_.serve(home, command.direction);
        charge(Component::dram, service.bytes * config_.dram.part.pj_per_byte);
        charge(Component::interconnect, home.bytes() * technology_.bus_pj_per_byte);
        const bool writes = command.direction == isa::Direction::store;
        if (activity_) count(activity_->dram, command.role, writes, home.bytes());
        if (model_.dram_.takes_no_time()) return;

        const DmaConfig& dma = config_.dma;
        cost_.latency = std::ceil(model_.dram_.latency(command.direction) + real(config_.interconnect.latency_cycles));
        cost_.dram_cycles = service.cycles;
        cost_.bus_cycles = home.blocks(model_.bus_bytes_);
        const double request_cycles = std::max(writes ? dma.write_request_cycles : dma.read_request_cycles,
                                               cost_.latency / real(dma.outstanding_requests));
        const double requesting = home.blocks(real(dma.request_bytes)) * request_cycles;
        cost_.cycles = std::max({requesting, cost_.dram_cycles, cost_.bus_cycles}) + miss_cycles(command, home);
    }

    /// The channel stands still while it translates an address, or misses the cache.
    double miss_cycles(const isa::Transfer& command, const AccessPattern& home) const {
        double cycles = 0;
        if (config_.dma.page_cycles > 0)
            cycles += real(config_.dma.page_cycles) * home.pages(home.blocks(page_bytes), page_bytes, 1);
        const CacheConfig& cache = config_.cache;
        if (cache.size_kib > 0 && static_cast<double>(command.reuse_bytes) > cache.size_kib * 1024) {
            cycles += real(cache.miss_cycles) * home.bytes() / cache_line_bytes;
        }
        return cycles;
    }

    void use_quantizer(double elements, int operations, double multiply_pj) {
        const QuantizerConfig& quantizer = config_.quantizer;
        const double rounds = std::ceil(operations / real(quantizer.alus_per_lane));
        cost_.latency = real(quantizer.pipeline_stages);
        cost_.cycles = std::ceil(elements / real(quantizer.lanes)) * rounds;
        charge(Component::quantizer, elements * (operations * technology_.int32_add_pj + multiply_pj));
    }

    /// A step is one lane's work in a cycle: a multiply as wide as the input, and an add.
    void use_vector(double steps, const numeric::Format& input) {
        cost_.latency = real(config_.vector.pipeline_stages);
        cost_.cycles = std::ceil(steps / model_.vector_lanes_);
        const double integer_step_pj = technology_.int32_multiply_pj * input.bits / 32 + technology_.int32_add_pj;
        charge(Component::vector, steps * (input.is_float() ? float_step_pj() : integer_step_pj));
    }

    double float_step_pj() const { return technology_.float32_multiply_pj + technology_.float32_add_pj; }
    double function_cycles() const { return real(config_.vector.function_cycles); }

    const CostModel& model_;
    const BoardConfig& config_;
    const Technology& technology_;
    Activity* activity_;
    Cost cost_;
    double streamed_bytes_ = 0;
};

CostModel::CostModel(const BoardConfig& config)
    : config_(config),
      dram_(config),
      energy_(config),
      bus_bytes_(real(config.bus_bytes())),
      banks_(config.scratchpad_banks()),
      vector_lanes_(real(config.vector_lanes())),
      accumulator_bits_(real(config.accumulator.bits.value_or(32))) {}

Cost CostModel::price(const isa::Operation& operation, Activity* activity) const {
    Pricing pricing(*this, activity);
    std::visit(pricing, operation);
    return pricing.total();
}

double CostModel::issue_cycles(const isa::Operation& operation) const {
    return std::holds_alternative<isa::EndLayer>(operation) ? 0 : real(config_.command_processor.issue_cycles);
}

double CostModel::peak_macs_per_cycle(const numeric::Format& input, const numeric::Format& weights) const {
    const MacArrayConfig& array = config_.mac_array;
    return real(array.rows * array.cols * array.count) * mac_rate(array, input.bits, weights.bits);
}

double CostModel::peak_dram_bytes_per_cycle() const { return config_.peak_dram_bytes_per_cycle(); }

double CostModel::leakage_pj_per_cycle() const {
    const ByComponent area = area_mm2();
    const double milliwatts = std::accumulate(area.begin(), area.end(), 0.0) * config_.technology.leakage_mw_per_mm2;
    return milliwatts * 1000 / config_.clock_mhz;
}

}  // namespace qboard::cost
