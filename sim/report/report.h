#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/cost/cost_model.h"
#include "sim/io/node.h"
#include "sim/report/limit.h"

namespace qboard::report {

/// The format version of `report.json`.
inline constexpr int schema_version = 1;

inline constexpr std::array<std::string_view, isa::role_count> role_names{"input", "weights", "parameters", "output"};

struct LayerRow {
    std::string name;
    std::string type;
    std::vector<std::int64_t> output_shape;
    cost::Activity activity;
    /// Empty without weights.
    std::string weight_format;
    std::string activation_format;
    std::uint64_t weight_bytes = 0;
    std::optional<double> sqnr_db;
    /// Layers that run together share a stage. Stages count from 0, in running order.
    std::int64_t stage = 0;
    /// The most that the scratchpad holds while it runs.
    std::uint64_t scratchpad_bytes = 0;
    /// Further fields, such as the mapping.
    io::Node::Map details;
};

struct Accuracy {
    std::int64_t correct = 0;
    std::int64_t samples = 0;
};

/// What a run found, for one batch.
struct Findings {
    bool has_values = false;
    io::Node config;
    std::int64_t batch = 1;
    std::uint64_t load_cycles = 0;
    Limit limit;
    std::optional<Accuracy> accuracy;
    /// NaNs that the host turned into 0, beside those of the layers.
    std::uint64_t host_nan_inputs = 0;
    /// Reasons not to trust the run, which only the user can cure. Each is a sentence that names the cause and the
    /// cure.
    std::vector<std::string> warnings;
    /// Further top-level fields.
    io::Node::Map details;
    std::vector<LayerRow> layers;
};

/// The contents of `report.json`: the findings with their totals, rates and bounds.
io::Node make_report(const Findings& findings, const cost::CostModel& model);

/// Reads a `report.json`, and refuses one of a newer version.
io::Node read_report(const std::filesystem::path& path);

}  // namespace qboard::report
