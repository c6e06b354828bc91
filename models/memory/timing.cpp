#include "models/memory/timing.h"

#include <algorithm>
#include <limits>

#include "models/common/circuits.h"

namespace qboard::cost {
namespace {

/// From a request to its first data, with another row open.
double latency_of(const DramConfig& dram, double clock_mhz, isa::Direction direction) {
    const DramPart& part = dram.part;
    const std::int64_t to_data = direction == isa::Direction::load ? part.cl : part.cwl;
    return part.ideal ? 0 : real(part.rp + part.rcd + to_data) * dram.cycles_per_clock(clock_mhz);
}

/// Every byte takes the same time, wherever it lies.
class FlatRate : public MemoryTiming {
public:
    FlatRate(double bytes_per_cycle, double read_latency, double write_latency, double pj_per_byte)
        : cycles_per_byte_(1 / bytes_per_cycle),
          read_latency_(read_latency),
          write_latency_(write_latency),
          pj_per_byte_(pj_per_byte) {}

    Service serve(const AccessPattern& pattern, isa::Direction direction) const override {
        return {direction == isa::Direction::load ? read_latency_ : write_latency_, pattern.bytes() * cycles_per_byte_,
                pattern.bytes(), pattern.bytes() * pj_per_byte_};
    }

private:
    double cycles_per_byte_;
    double read_latency_;
    double write_latency_;
    double pj_per_byte_;
};

/// A DRAM whose addresses spread evenly over its channels and banks.
class BurstDram : public MemoryTiming {
public:
    BurstDram(const DramConfig& dram, double clock_mhz)
        : burst_bytes_(real(dram.part.bus_bits * dram.part.burst_length) / 8),
          row_bytes_(real(dram.part.row_bytes)),
          channels_(real(dram.channels)),
          pj_per_byte_(dram.part.pj_per_byte) {
        const DramPart& part = dram.part;
        const double shared_clock =
            dram.cycles_per_clock(clock_mhz) / channels_ / (1 - real(part.rfc) / real(part.refi));
        const double data = real(part.burst_length) / 2;
        const double burst = std::max(data, real(part.ccd));
        const double turnaround = real(part.wtr + part.cl) / real(dram.write_batch);
        const auto activation = [&](double row_cycle) {
            return std::max({real(part.rrd), real(part.faw) / 4, row_cycle / real(part.banks)});
        };
        const double write_row_cycle = std::max(real(part.rc), real(part.rcd + part.cwl + part.wr + part.rp) + data);
        read_ = {latency_of(dram, clock_mhz, isa::Direction::load), burst * shared_clock,
                 activation(real(part.rc)) * shared_clock};
        write_ = {latency_of(dram, clock_mhz, isa::Direction::store), (burst + turnaround) * shared_clock,
                  activation(write_row_cycle) * shared_clock};
    }

    Service serve(const AccessPattern& pattern, isa::Direction direction) const override {
        const Times& times = direction == isa::Direction::load ? read_ : write_;
        const double bursts = pattern.blocks(burst_bytes_);
        const double activations = pattern.pages(bursts, row_bytes_, channels_);
        // Banks open their rows behind other banks' bursts, so the slower of the two sets the pace.
        return {times.latency, std::max(bursts * times.per_burst, activations * times.per_activation),
                bursts * burst_bytes_, bursts * burst_bytes_ * pj_per_byte_};
    }

private:
    struct Times {
        double latency = 0;
        /// Spread over the channels, and stretched by refresh.
        double per_burst = 0;
        double per_activation = 0;
    };

    Times read_;
    Times write_;
    double burst_bytes_;
    double row_bytes_;
    double channels_;
    double pj_per_byte_;
};

}  // namespace

double DramConfig::peak_bytes_per_cycle(double clock_mhz) const {
    if (bytes_per_cycle) return *bytes_per_cycle;
    if (part.ideal) return std::numeric_limits<double>::infinity();
    return real(2 * channels * part.bus_bits) / 8 / cycles_per_clock(clock_mhz);
}

std::shared_ptr<const MemoryTiming> make_memory_timing(const DramConfig& dram, double clock_mhz) {
    if (dram.part.absent) return std::make_shared<FlatRate>(std::numeric_limits<double>::infinity(), 0, 0, 0);
    if (!dram.part.ideal && !dram.bytes_per_cycle) return std::make_shared<BurstDram>(dram, clock_mhz);
    return std::make_shared<FlatRate>(dram.peak_bytes_per_cycle(clock_mhz),
                                      latency_of(dram, clock_mhz, isa::Direction::load),
                                      latency_of(dram, clock_mhz, isa::Direction::store), dram.part.pj_per_byte);
}

std::shared_ptr<const MemoryTiming> make_memory_timing(const std::optional<FlashConfig>& flash) {
    if (!flash) return nullptr;
    const double latency = real(flash->latency_cycles);
    return std::make_shared<FlatRate>(flash->bytes_per_cycle, latency, latency, flash->pj_per_byte);
}

}  // namespace qboard::cost
