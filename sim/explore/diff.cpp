#include "sim/explore/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "sim/explore/options_file.h"
#include "sim/io/npy.h"
#include "sim/io/provenance.h"
#include "sim/report/report.h"
#include "sim/report/table.h"

namespace qboard::explore {
namespace {

namespace fs = std::filesystem;
using io::Node;

struct Change {
    std::string key;
    Node old;
    Node now;

    bool is_numeric() const { return old.is_number() && now.is_number(); }
    double size() const { return is_numeric() ? now.as_real() - old.as_real() : 0; }
    std::string share() const {
        return size() != 0 && old.as_real() != 0 ? fmt::format("{:+.1f}%", 100 * size() / std::abs(old.as_real())) : "";
    }
};

std::string shown(const Node& value) { return value.is_number() ? report::figure_text(value) : value_text(value); }

/// The leaves that differ, by dotted key. One that a side lacks is null there.
std::vector<Change> changes_between(const Node& first, const Node& second) {
    const Node old = flattened(first);
    const Node now = flattened(second);
    const Node all = old.merged(now);
    std::vector<Change> changes;
    for (const auto& [key, ignored] : all.as_map()) {
        const Change change{key, old.find(key) != nullptr ? old.at(key) : Node(),
                            now.find(key) != nullptr ? now.at(key) : Node()};
        if (change.is_numeric() ? change.size() != 0 : value_text(change.old) != value_text(change.now))
            changes.push_back(change);
    }
    return changes;
}

std::string section(std::string_view title, const std::vector<Change>& changes, bool are_figures) {
    if (changes.empty()) return "";
    report::Table table("lrrr");
    table.add({std::string(title), "A", "B", are_figures ? "change" : ""});
    for (const Change& change : changes) {
        const auto text = are_figures ? shown : value_text;
        table.add({change.key, text(change.old), text(change.now), are_figures ? change.share() : ""});
    }
    return table.text() + '\n';
}

Node totals_of(const Node& report) {
    Node::Map totals = report.as_map();
    std::erase_if(totals, [](const auto& entry) { return entry.first == "config" || entry.second.is_list(); });
    return totals;
}

/// Where the cycles went, largest first, and then what was decided differently.
std::string cause_of(std::vector<Change> changes) {
    constexpr std::array<std::string_view, 10> decisions{
        "type",      "output_shape",     "weight_format",      "activation_format", "fused_into",
        "output_in", "mapping.dataflow", "mapping.outer_loop", "mapping.tiles",     "dram_read_bytes"};
    std::vector<std::string> causes;
    const auto described = [](const Change& change) {
        return fmt::format("{} {} -> {}", change.key, shown(change.old), shown(change.now));
    };
    std::vector<Change> cycles;
    std::ranges::copy_if(changes, std::back_inserter(cycles), [](const Change& change) {
        return change.key == "compute_cycles" || change.key.starts_with("stalls.");
    });
    std::ranges::stable_sort(cycles, std::greater(), [](const Change& change) { return std::abs(change.size()); });
    for (const Change& change : cycles) {
        if (std::abs(change.size()) * 10 < std::abs(cycles[0].size())) break;
        causes.push_back(fmt::format("{} {}{}",
                                     change.key == "compute_cycles" ? "compute" : change.key.substr(7) + " stall",
                                     change.size() > 0 ? "+" : "", report::with_commas(std::llround(change.size()))));
    }
    for (const Change& change : changes) {
        if (std::ranges::count(decisions, change.key) > 0 || change.key == "sqnr_db")
            causes.push_back(described(change));
    }
    if (causes.empty()) {
        const auto energy = [](const Change& change) {
            return change.key.starts_with("energy_by_component") ? std::abs(change.size()) : 0;
        };
        causes.push_back(described(*std::ranges::max_element(changes, {}, energy)));
    }
    return fmt::format("{}", fmt::join(causes, "; "));
}

/// The warnings that only this run has. The first release's reports have no such list.
std::string warnings_only_in(std::string_view side, const Node& report, const Node& other) {
    const auto list = [](const Node& run) {
        return run.find("warnings") != nullptr ? run.at("warnings").as_list() : Node::List{};
    };
    const Node::List others = list(other);
    std::string text;
    for (const Node& warning : list(report)) {
        if (std::ranges::count(others, warning.as_text(), &Node::as_text) == 0)
            text += fmt::format("only {} warns: {}\n", side, report::printable(warning.as_text()));
    }
    return text;
}

std::string layer_section(const Node::List& first, const Node::List& second) {
    std::map<std::string, Node> unmatched;
    for (const Node& layer : second) unmatched.emplace(layer.at("name").as_text(), layer);
    report::Table table("lrrrrl");
    table.add({"layer", "cycles A", "cycles B", "change", "energy", "cause"});
    std::size_t rows = 0;
    const auto add = [&](std::vector<std::string> cells) {
        table.add(std::move(cells));
        ++rows;
    };
    for (const Node& old : first) {
        const std::string name = old.at("name").as_text();
        const auto match = unmatched.extract(name);
        if (!match) {
            add({name, shown(old.at("cycles")), "", "", "", "only in A"});
        } else if (const std::vector<Change> changes = changes_between(old, match.mapped()); !changes.empty()) {
            const auto share = [&](const char* key) {
                return Change{key, old.at(key), match.mapped().at(key)}.share();
            };
            add({name, shown(old.at("cycles")), shown(match.mapped().at("cycles")), share("cycles"), share("energy_uj"),
                 cause_of(changes)});
        }
    }
    for (const Node& now : second) {
        const std::string name = now.at("name").as_text();
        if (unmatched.contains(name)) add({name, "", shown(now.at("cycles")), "", "", "only in B"});
    }
    return rows == 0 ? "" : table.text() + '\n';
}

/// Empty if both files hold the same bits.
std::string compare_tensors(const io::NpyFile& old, const io::NpyFile& now) {
    constexpr std::int64_t chunk = 1 << 16;
    if (old.shape() != now.shape())
        return fmt::format("shape {} -> {}", fmt::join(old.shape(), "x"), fmt::join(now.shape(), "x"));
    std::int64_t count = 0;
    double largest = 0;
    std::vector<float> left;
    std::vector<float> right;
    for (std::int64_t first = 0; first < old.elements(); first += chunk) {
        left.resize(std::min(chunk, old.elements() - first));
        right.resize(left.size());
        old.read(first, left);
        now.read(first, right);
        for (std::size_t index = 0; index < left.size(); ++index) {
            count += std::bit_cast<std::uint32_t>(left[index]) != std::bit_cast<std::uint32_t>(right[index]) ? 1 : 0;
            largest = std::fmax(largest, std::abs(left[index] - right[index]));
        }
    }
    if (count == 0) return "";
    return fmt::format("{} of {} values differ, by up to {:.4g}", report::with_commas(count),
                       report::with_commas(old.elements()), largest);
}

/// A file of the user's own may have a result's name.
bool holds_result(const fs::path& folder, const std::string& name) {
    const io::Manifest manifest = io::read_manifest(folder);
    return fs::exists(folder / name) && (!manifest.contains("report.json") || manifest.contains(name));
}

std::string output_section(const fs::path& first, const fs::path& second) {
    std::string text;
    for (std::size_t index = 0;; ++index) {
        const std::string name = io::outputs_name(index);
        if (!holds_result(first, name) || !holds_result(second, name)) return text;
        const std::string change = compare_tensors(io::NpyFile(first / name), io::NpyFile(second / name));
        if (!change.empty()) text += fmt::format("{}: {}\n", name, change);
    }
}

fs::path report_path(const fs::path& run) {
    std::error_code ignored;
    if (!fs::is_directory(run, ignored)) return run;
    if (fs::exists(run / "report.json", ignored)) return run / "report.json";
    throw io::InputError(io::place_of(run), "there is no report.json here; give the --out folder of a run");
}

}  // namespace

Comparison compare_runs(const fs::path& first, const fs::path& second) {
    const fs::path old_path = report_path(first);
    const fs::path new_path = report_path(second);
    const Node old = report::read_report(old_path);
    const Node now = report::read_report(new_path);
    std::string text = section("setting", changes_between(old.at("config"), now.at("config")), false) +
                       layer_section(old.at("layers").as_list(), now.at("layers").as_list()) +
                       section("total", changes_between(totals_of(old), totals_of(now)), true) +
                       warnings_only_in("A", old, now) + warnings_only_in("B", now, old);
    // A report that was renamed may lie beside another run's outputs.
    if (old_path.filename() == "report.json" && new_path.filename() == "report.json")
        text += output_section(old_path.parent_path(), new_path.parent_path());
    if (text.empty()) return {"the runs do not differ\n"};
    if (text.ends_with("\n\n")) text.pop_back();
    return {
        fmt::format("A: {}\nB: {}\n\n{}", report::printable(first.string()), report::printable(second.string()), text),
        true};
}

}  // namespace qboard::explore
