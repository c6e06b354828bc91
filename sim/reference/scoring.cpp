#include "sim/reference/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "sim/io/text.h"
#include "sim/reference/bounds.h"

namespace qboard::reference {
namespace {

Scoring sized(const graph::Graph& graph, std::size_t output, std::int64_t rows) {
    return {.output = output,
            .scores = graph::elements_of(graph.layers[graph.outputs[output].layer].shape) / rows,
            .rows = rows};
}

std::size_t choose_output(const graph::Graph& graph, const std::string& name, std::int64_t highest_label,
                          std::int64_t rows) {
    std::vector<std::string> names;
    std::vector<std::size_t> fitting;
    for (const graph::Output& output : graph.outputs) {
        if (sized(graph, names.size(), rows).classes() > highest_label) fitting.push_back(names.size());
        names.push_back(output.name);
    }
    if (!name.empty()) {
        if (const auto match = std::ranges::find(names, name); match != names.end()) return match - names.begin();
        throw io::InputError(
            io::place_of("--scored-output"),
            fmt::format("the network has no output {}; {}", io::in_quotes(name), io::suggestion(name, names)));
    }
    if (fitting.size() == 1) return fitting[0];
    // With none that fits, the labels are refused against the first.
    if (fitting.empty()) return 0;
    std::vector<std::string> choices;
    choices.reserve(fitting.size());
    for (const std::size_t output : fitting) {
        choices.push_back(fmt::format("{} {}", io::in_quotes(names[output]),
                                      graph::to_string(graph.layers[graph.outputs[output].layer].shape)));
    }
    constexpr std::size_t most_listed = 8;
    if (choices.size() > most_listed) choices.erase(choices.begin() + most_listed, choices.end() - 1)[0] = "...";
    throw io::InputError(fmt::format("several outputs could hold the class scores: {}; name one with --scored-output",
                                     fmt::join(choices, ", ")));
}

}  // namespace

std::int64_t Scoring::predict(std::span<const float> sample) const {
    if (!is_binary()) return std::ranges::max_element(sample) - sample.begin();
    constexpr std::array even_odds{0.0, 0.5, -std::numbers::ln2};
    return sample[0] > even_odds[static_cast<int>(scale)] ? 1 : 0;
}

Scoring choose_scoring(const graph::Graph& graph, const std::string& name, std::optional<std::int64_t> highest_label,
                       std::int64_t rows) {
    Scoring scoring = sized(graph, choose_output(graph, name, highest_label.value_or(0), rows), rows);
    const graph::LayerId last = graph.outputs[scoring.output].layer;
    const Bounds bounds = bounds_of(graph, last);
    // The shares of an average, such as three thirds, may sum to a little over 1 in binary32.
    constexpr double one = 1 + 1e-5;
    if (bounds.lowest >= 0 && bounds.highest <= one) {
        scoring.scale = ScoreScale::probability;
    } else if (bounds.highest <= 0) {
        scoring.scale = ScoreScale::log_probability;
    } else if (bounds.lowest >= 0 && scoring.is_binary()) {
        graph::refuse(graph.layers[last],
                      "its one score is never negative and may pass 1, so it is neither a logit nor a probability; "
                      "score a network that ends in one of those");
    }
    return scoring;
}

}  // namespace qboard::reference
