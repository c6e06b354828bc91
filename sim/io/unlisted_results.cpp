#include "sim/io/unlisted_results.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <sstream>

#include "sim/io/mapped_file.h"
#include "sim/io/node.h"
#include "sim/io/npy.h"
#include "sim/io/provenance.h"
#include "sim/io/table.h"

namespace qboard::io {

namespace fs = std::filesystem;

namespace {

using Shape = std::vector<std::int64_t>;

/// Results appear together, and copying a folder takes little longer. A file that is newer than this was saved later.
constexpr std::chrono::seconds longest_delay{10};

/// Gathers the files beside a description that hold what it says they should.
class Account {
public:
    explicit Account(const fs::path& description)
        : folder_(description.parent_path()),
          deadline_(fs::last_write_time(description) + longest_delay),
          names_{description.filename()} {}

    bool add_if(const std::string& name, const std::function<bool(std::string_view)>& fits) {
        std::error_code error;
        const fs::path path = folder_ / name;
        if (!fs::is_regular_file(path, error) || fs::last_write_time(path, error) > deadline_) return false;
        if (!fits(MappedFile::peek(path).text())) return false;
        names_.push_back(name);
        return true;
    }

    bool add_if_starts(const std::string& name, std::string_view start) {
        return add_if(name, [&](std::string_view text) { return text.starts_with(start); });
    }

    const std::vector<std::string>& names() const { return names_; }

private:
    fs::path folder_;
    fs::file_time_type deadline_;
    std::vector<std::string> names_;
};

std::string npy_header(NpyType type, const Shape& shape) {
    std::ostringstream header;
    write_npy_header(header, type, shape);
    return header.str();
}

/// Each output is float32, with the shape of one of the report's float rows for each of its samples.
void add_outputs(Account& account, const Node& report) {
    const std::int64_t samples = report.at("samples").as_integer();
    std::vector<Shape> shapes;
    for (const Node& row : report.at("layers").as_list()) {
        if (row.at("activation_format").as_text() != "float32") continue;
        Shape& shape = shapes.emplace_back(1, samples);
        for (const Node& size : row.at("output_shape").as_list()) shape.push_back(size.as_integer());
    }
    const auto takes_a_row = [&](std::string_view text) {
        const auto row = std::ranges::find_if(shapes, [&](const Shape& shape) {
            return text.starts_with(npy_header(NpyType::float32, shape)) ||
                   (samples == 1 && text.starts_with(npy_header(NpyType::float32, {shape.begin() + 1, shape.end()})));
        });
        if (row == shapes.end()) return false;
        shapes.erase(row);
        return true;
    };
    for (std::size_t index = 0; account.add_if(outputs_name(index), takes_a_row);) ++index;
}

/// The text of a version 1 `.npy` file's header, and its data. Both are empty for any other file.
std::pair<std::string_view, std::string_view> split_npy(std::string_view text) {
    constexpr std::size_t start = 10;
    const std::size_t end = text.find('\n', start);
    if (!text.starts_with("\x93NUMPY\x01") || end == std::string_view::npos) return {};
    return {text.substr(start, end - start), text.substr(end + 1)};
}

void add_conversion(Account& account, const Node& report) {
    const auto elements = static_cast<std::size_t>(report.at("elements").as_integer(1));
    const auto add = [&](const std::string& name, const std::string& type, std::size_t least, std::size_t most) {
        account.add_if(name, [&](std::string_view text) {
            const auto [header, data] = split_npy(text);
            return header.starts_with("{'descr': '" + type + "', 'fortran_order': False") && data.size() >= least &&
                   data.size() <= most;
        });
    };
    add("codes.npy", "<i8", 8 * elements, 8 * elements);
    add("values.npy", "<f8", 8 * elements, 8 * elements);
    const std::string format = report.at("format").as_text();
    if (format.find("int") == std::string::npos && !format.starts_with('Q'))
        add("bits.npy", "<i4", 4 * elements, 4 * elements);
    // A block has up to 32 elements.
    if (format.starts_with("mx")) add("scales.npy", "|u1", elements / 32, elements);
}

/// These name themselves, so they are known beside a conversion's report too.
void add_tables_and_traces(Account& account) {
    account.add_if_starts("layers.csv", "name,type,output_shape,macs,cycles,compute_cycles,bound,utilization,");
    account.add_if_starts("trace.csv", "layer,unit,operation,format,queued_cycle,start_cycle,end_cycle,macs,");
    account.add_if_starts("trace.vcd", "$version qboard $end\n");
    account.add_if_starts("trace.perfetto.json",
                          R"({"displayTimeUnit":"ns","traceEvents":[)"
                          "\n"
                          R"({"ph":"M","pid":1,"tid":0,"name":"process_name","args":{"name":"board"}})");
    account.add_if_starts("trace.dram.txt", "LD 0x");
}

bool has_keys(const Node& document, std::initializer_list<std::string_view> keys) {
    return std::ranges::all_of(keys, [&](std::string_view key) { return document.find(key) != nullptr; });
}

}  // namespace

std::vector<std::string> unlisted_results(const fs::path& description) {
    if (std::error_code ignored; !fs::is_regular_file(description, ignored)) return {};
    try {
        const Node document = parse_json(MappedFile::peek(description).text(), description);
        Account account(description);
        if (description.filename() == "sweep.json") {
            if (!has_keys(document, {"schema", "axes", "objectives", "constraints", "points", "rows"})) return {};
            Node::List headings = document.at("axes").as_list();
            headings.insert(headings.end(), {"status", "cycles"});
            std::string start = csv_line(headings);
            start.back() = ',';
            account.add_if_starts("results.csv", start);
            return account.names();
        }
        if (has_keys(document, {"schema", "mode", "config", "load_cycles", "layers"})) {
            if (document.at("mode").as_text() == "values") add_outputs(account, document);
        } else if (has_keys(document, {"schema", "format", "step", "elements", "nan_inputs"})) {
            add_conversion(account, document);
        } else {
            return {};
        }
        add_tables_and_traces(account);
        return account.names();
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace qboard::io
