#include "models/cost/dram_timing.h"

#include <algorithm>

namespace qboard::cost {

DramTiming::DramTiming(const BoardConfig& config)
    : burst_bytes_(static_cast<double>(config.dram.part.bus_bits * config.dram.part.burst_length) / 8),
      row_bytes_(static_cast<double>(config.dram.part.row_bytes)),
      channels_(static_cast<double>(config.dram.channels)) {
    const DramPart& part = config.dram.part;
    if (part.ideal || config.dram.bytes_per_cycle) flat_cycles_per_byte_ = 1 / config.peak_dram_bytes_per_cycle();
    if (part.ideal) return;

    const auto real = [](std::int64_t value) { return static_cast<double>(value); };
    const double clock = config.cycles_per_dram_clock();
    const double shared_clock = clock / channels_ / (1 - real(part.rfc) / real(part.refi));
    const double data = real(part.burst_length) / 2;
    const double burst = std::max(data, real(part.ccd));
    const double turnaround = real(part.wtr + part.cl) / real(config.dram.write_batch);
    const auto activation = [&](double row_cycle) {
        return std::max({real(part.rrd), real(part.faw) / 4, row_cycle / real(part.banks)});
    };
    const double write_row_cycle = std::max(real(part.rc), real(part.rcd + part.cwl + part.wr + part.rp) + data);

    read_ = {real(part.rp + part.rcd + part.cl) * clock, burst * shared_clock,
             activation(real(part.rc)) * shared_clock};
    write_ = {real(part.rp + part.rcd + part.cwl) * clock, (burst + turnaround) * shared_clock,
              activation(write_row_cycle) * shared_clock};
}

DramTiming::Service DramTiming::serve(const AccessPattern& pattern, isa::Direction direction) const {
    if (flat_cycles_per_byte_) return {pattern.bytes() * *flat_cycles_per_byte_, pattern.bytes()};
    const Times& times = of(direction);
    const double bursts = pattern.blocks(burst_bytes_);
    const double activations = pattern.pages(bursts, row_bytes_, channels_);
    // Banks open their rows behind other banks' bursts, so the slower of the two sets the pace.
    return {std::max(bursts * times.per_burst, activations * times.per_activation), bursts * burst_bytes_};
}

}  // namespace qboard::cost
