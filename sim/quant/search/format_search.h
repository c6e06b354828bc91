#pragma once

#include "sim/quant/planner.h"
#include "sim/quant/search/accuracy_probe.h"

namespace qboard::quant {

/// Packed codes and MX scales of all Conv and Dense weights and Embedding tables.
double weight_bytes(const graph::Plan& plan);

struct SearchGoal {
    /// In points of top-1 accuracy.
    double max_drop = 1;
    /// The output that holds the classes. By default the network must have only one.
    std::optional<reference::Scoring> scoring;
    /// One for each row that is scored. Without them, the drop is estimated from the decisions that change.
    std::vector<std::int64_t> labels;
    /// What to make least. It is given declared plans.
    std::function<double(const graph::Plan&)> cost = weight_bytes;
    /// The cost depends on the widths of activations too.
    bool narrows_activations = false;
    /// The bits that the user's hardware has. If empty, any.
    std::vector<int> widths;
};

struct SearchResult {
    /// Those that the search was given, with an override for each layer that it narrowed.
    Settings settings;
    graph::Plan plan;
    AccuracyLoss loss;
    double cost = 0;
    /// Under the settings that the search was given.
    double first_cost = 0;
};

/// Narrows layers, the least sensitive for what they save first, while both the drop on the samples and its likely
/// bound stay within the goal. Layers with overrides stay as they are. If the settings themselves drop too much, it
/// starts from the widest integers.
SearchResult search_formats(const graph::Graph& network, const Settings& settings, const Samples& samples,
                            const SearchGoal& goal, const Progress& progress = {});

}  // namespace qboard::quant
