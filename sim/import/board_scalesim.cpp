#include "sim/import/board_scalesim.h"

#include <fmt/core.h>

#include <map>

#include "sim/import/board_fields.h"
#include "sim/io/mapped_file.h"
#include "sim/io/text.h"

namespace qboard::import {
namespace {

using io::Node;

constexpr std::size_t largest_file_bytes = 1 << 20;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r";
    for (std::size_t size = 0; size != text.size();) {
        size = text.size();
        text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
        text.remove_suffix(text.size() - (text.find_last_not_of(blanks) + 1));
        if (text.starts_with(io::no_break_space)) text.remove_prefix(io::no_break_space.size());
        if (text.ends_with(io::no_break_space)) text.remove_suffix(io::no_break_space.size());
    }
    return text;
}

/// Python's dialect of INI, which Boost's reader refuses: `:` or `=`, and keys in any case. Values are lowered too.
class IniFile {
public:
    explicit IniFile(const std::filesystem::path& path) : place_(io::place_of(path.string())) {
        const io::MappedFile file(path);
        if (file.text().size() > largest_file_bytes)
            throw io::InputError(place_, "a configuration may have at most 1 MiB");
        std::string section;
        std::string_view rest = io::without_byte_order_mark(file.text());
        for (int number = 1; !rest.empty(); ++number) {
            const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(line.size());
            rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
            read_line(line, number, section);
        }
    }

    const Node* find(std::string_view section, std::string_view key) const {
        const auto found = values_.find({std::string(section), io::lower_case(key)});
        return found == values_.end() ? nullptr : &found->second;
    }

    const Node& at(std::string_view section, std::string_view key) const {
        if (const Node* value = find(section, key)) return *value;
        throw io::InputError(place_, fmt::format("{} is missing; add it under [{}]", key, section));
    }

private:
    void read_line(std::string_view line, int number, std::string& section) {
        const std::string_view text = trimmed(line.substr(0, line.find_first_of("#;")));
        if (text.empty()) return;
        const auto place_of = [&](std::string_view part) {
            return io::Place{place_.source, number, static_cast<int>(part.data() - line.data()) + 1};
        };
        if (text.starts_with('[') && text.ends_with(']')) {
            section = io::lower_case(trimmed(text.substr(1, text.size() - 2)));
            return;
        }
        const std::size_t separator = text.find_first_of(":=");
        if (separator == std::string_view::npos) {
            throw io::InputError(place_of(text), "expected [section] or Key: value, as UTF-8 text");
        }
        const std::string_view key = trimmed(text.substr(0, separator));
        std::string_view value = trimmed(text.substr(separator + 1));
        // Older versions give a bandwidth for each memory bank.
        if (io::lower_case(key) == "bandwidth") value = trimmed(value.substr(0, value.find(',')));
        const Node node(io::lower_case(value), false, place_of(value));
        if (!values_.try_emplace({section, io::lower_case(key)}, node).second) {
            throw io::InputError(place_of(key), fmt::format("duplicate key {}; keep one of them", io::in_quotes(key)));
        }
    }

    io::Place place_;
    std::map<std::pair<std::string, std::string>, Node> values_;
};

}  // namespace

ScaleSimBoard read_scalesim_board(const std::filesystem::path& path) {
    const IniFile file(path);
    const auto architecture = [&](std::string_view key) { return file.at("architecture_presets", key); };
    const auto operand_kib = [&](std::string_view key) {
        const Node size = architecture(key);
        const double kib = size.as_real();
        if (kib < 0.001 || kib > 524288)
            size.fail(fmt::format("expected {} from 0.001 to 524288, but found {}", key, kib));
        return kib;
    };
    Node::Map dram{{"part", "ideal"}};
    const Node* mode = file.find("run_presets", "InterfaceBandwidth");
    if (mode && io::read_choice(*mode, "InterfaceBandwidth", {"calc", "user"}) == 1) {
        dram.emplace_back("bytes_per_cycle", architecture("Bandwidth"));
    }
    const Node settings = Node::Map{
        {"command_processor", Node::Map{{"issue_cycles", 0}}},
        {"mac_array", Node::Map{{"rows", architecture("ArrayHeight")},
                                {"cols", architecture("ArrayWidth")},
                                {"dataflow", architecture("Dataflow")},
                                {"overlap_folds", false}}},
        {"scratchpad", Node::Map{{"size_kib", operand_kib("IfmapSramSzkB") + operand_kib("FilterSramSzkB")}}},
        {"accumulator", Node::Map{{"size_kib", architecture("OfmapSramSzkB")}}},
        {"quantizer", Node::Map{{"lanes", architecture("ArrayWidth")}}},
        {"dram", dram},
        // SCALE-Sim never cuts a fold's stream, and neither does the tiling with the fewest compute cycles.
        {"mapper", Node::Map{{"objective", "compute_cycles"}}},
    };

    ScaleSimBoard board;
    io::read_fields(settings, [&](io::Fields& fields) { describe_board(fields, board.config); });
    const Node* sparsity = file.find("sparsity", "SparsitySupport");
    board.supports_sparsity = sparsity != nullptr && sparsity->as_bool();
    return board;
}

}  // namespace qboard::import
