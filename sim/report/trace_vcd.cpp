#include <fmt/compile.h>

#include <bit>
#include <cmath>

#include "sim/report/trace_writer.h"

namespace qboard::report {
namespace {

constexpr std::size_t longest_layer_name = 64;
constexpr std::size_t longest_format = 20;

enum class UnitState : std::uint8_t { idle, waiting, busy };

/// A value change dump in the syntax of IEEE 1364 alone, so text is a vector of its bytes.
class VcdWriter : public TraceWriter {
public:
    VcdWriter(const TraceContext& context, std::ostream& out) : context_(context), out_(out) {
        const double period_ns = 1000 / context.model.config().clock_mhz;
        const bool counts_ns = period_ns == std::floor(period_ns);
        ticks_per_cycle_ = counts_ns ? period_ns : 1000 * period_ns;
        out_ << "$version qboard $end\n$comment state: 0 idle, 1 waiting, 2 busy. cause: 0 none, 1 compute";
        for (std::size_t stall = 0; stall < cost::stall_names.size(); ++stall)
            out_ << fmt::format(", {} {}", stall + 2, cost::stall_names[stall]);
        out_ << fmt::format(". layer_name and format are ASCII. $end\n$timescale 1 {} $end\n", counts_ns ? "ns" : "ps");

        out_ << "$scope module board $end\n";
        layer_name_ = declare("layer_name", 8 * longest_layer_name);
        cause_ = declare("cause", 4);
        for (const std::string& name : context.unit_names) {
            out_ << "$scope module " << name << " $end\n";
            Unit unit{.state = declare("state", 2), .queue_depth = declare("queue_depth", 16)};
            if (units_.size() < isa::controller_queue) unit.format = declare("format", 8 * longest_format);
            units_.push_back(unit);
            out_ << "$upscope $end\n";
        }
        out_ << "$upscope $end\n$enddefinitions $end\n";
    }

    void queued(std::uint64_t cycle, isa::Queue queue) override {
        advance(cycle);
        ++units_[queue].commands;
        show(units_[queue]);
    }

    void started(const TracedCommand& traced) override {
        advance(traced.start);
        Unit& unit = units_[traced.command.queue];
        unit.is_busy = true;
        show(unit);
        if (unit.format) set_text(*unit.format, format_text(traced.command.operation), longest_format);
    }

    void finished(const TracedCommand& traced) override {
        advance(traced.end);
        Unit& unit = units_[traced.command.queue];
        unit.is_busy = false;
        --unit.commands;
        show(unit);
    }

    void spent(std::uint64_t begin, std::uint64_t end, std::uint32_t layer, std::optional<cost::Stall> stall) override {
        advance(begin);
        set_text(layer_name_, context_.layer_names[layer], longest_layer_name);
        set(cause_, stall ? static_cast<int>(*stall) + 2 : 1);
        advance(end);
        // These hold unless the next stretch of cycles starts right here.
        set(layer_name_, 0);
        set(cause_, 0);
    }

    void close(const io::Node& /*report*/) override { flush(); }

private:
    struct Signal {
        /// Bytes, the highest first. Few settings change anything, so digits are made only when they are written.
        std::string value;
        std::optional<std::string> written;
    };

    /// Its signals, and what they show.
    struct Unit {
        std::size_t state;
        std::size_t queue_depth;
        std::optional<std::size_t> format;
        std::uint64_t commands = 0;
        bool is_busy = false;
    };

    /// Letters alone: `#` and `$` are legal in a code, but trip simple readers.
    static char code_of(std::size_t signal) {
        return static_cast<char>(signal < 26 ? 'A' + signal : 'a' + signal - 26);
    }

    std::size_t declare(std::string_view name, std::size_t bits) {
        out_ << fmt::format("$var wire {} {} {} [{}:0] $end\n", bits, code_of(signals_.size()), name, bits - 1);
        signals_.emplace_back();
        return signals_.size() - 1;
    }

    void set(std::size_t signal, std::uint16_t value) {
        signals_[signal].value = {static_cast<char>(value >> 8), static_cast<char>(value)};
    }

    void set_text(std::size_t signal, std::string_view text, std::size_t longest) {
        signals_[signal].value = text.substr(0, longest);
    }

    static void append_digits(std::string& line, std::string_view bytes) {
        bool has_begun = false;
        for (const unsigned char byte : bytes) {
            for (int bit = has_begun ? 8 : static_cast<int>(std::bit_width(byte)); bit-- > 0; has_begun = true)
                line += (byte >> bit & 1) != 0 ? '1' : '0';
        }
        if (!has_begun) line += '0';
    }

    void show(const Unit& unit) {
        const UnitState rest = unit.commands > 0 ? UnitState::waiting : UnitState::idle;
        set(unit.state, static_cast<int>(unit.is_busy ? UnitState::busy : rest));
        set(unit.queue_depth, unit.commands);
    }

    void advance(std::uint64_t cycle) {
        if (cycle == now_) return;
        flush();
        now_ = cycle;
    }

    /// Writes what has changed by the end of this cycle.
    void flush() {
        std::string changes;
        for (std::size_t index = 0; index < signals_.size(); ++index) {
            Signal& signal = signals_[index];
            if (signal.value == signal.written) continue;
            signal.written = signal.value;
            append_digits(changes += 'b', signal.value);
            changes += {' ', code_of(index), '\n'};
        }
        if (changes.empty()) return;
        out_ << fmt::format(FMT_COMPILE("#{}\n"), std::llround(now_ * ticks_per_cycle_));
        out_ << (now_ == 0 ? "$dumpvars\n" + changes + "$end\n" : changes);
    }

    const TraceContext& context_;
    std::ostream& out_;
    double ticks_per_cycle_;
    std::vector<Signal> signals_;
    std::size_t layer_name_;
    std::size_t cause_;
    std::vector<Unit> units_;
    std::uint64_t now_ = 0;
};

}  // namespace

std::unique_ptr<TraceWriter> vcd_writer(const TraceContext& context, std::ostream& out) {
    return std::make_unique<VcdWriter>(context, out);
}

}  // namespace qboard::report
