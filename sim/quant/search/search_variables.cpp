#include "sim/quant/search/search_variables.h"

#include "sim/quant/calibrate/encodings.h"

namespace qboard::quant {
namespace {

/// Of each kind. Every variable costs a run of the network, so a limit keeps the search linear in the layers.
constexpr std::size_t most_variables = 64;

std::vector<numeric::FormatSpec> narrower_formats(const numeric::FormatSpec& top) {
    std::vector<std::string_view> names{"int12", "int10", "int8", "int7", "int6", "int5", "int4", "int3", "int2"};
    if (top.is_automatic) {
        names = {"auto7", "auto6", "auto5", "auto4"};
    } else if (top.format.is_block_scaled()) {
        names = {"mxfp6", "mxfp4"};
    } else if (top.format.ties_to_even()) {
        names = {"fp6_e2m3", "fp4_e2m1"};
    }
    std::vector<numeric::FormatSpec> formats{top};
    for (const std::string_view name : names) {
        const auto spec = numeric::parse_format(name);
        if (spec && spec->format.bits < top.format.bits) formats.push_back(*spec);
    }
    return formats;
}

void add_variables(std::vector<SearchVariable>& variables, bool sets_weights, const std::vector<std::string>& layers,
                   const numeric::FormatSpec& top) {
    const std::vector<numeric::FormatSpec> formats = narrower_formats(top);
    if (formats.size() == 1) return;
    const std::size_t group = (layers.size() + most_variables - 1) / most_variables;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (i % group == 0) variables.push_back({sets_weights, {}, formats});
        variables.back().layers.push_back(layers[i]);
    }
}

}  // namespace

std::vector<SearchVariable> find_search_variables(const graph::Plan& declared, const Settings& settings,
                                                  bool includes_activations) {
    std::vector<std::string> weights;
    std::vector<std::string> outputs;
    const std::vector<bool> is_final_softmax = find_final_softmaxes(declared.graph);
    for (graph::LayerId id = 0; id < declared.layers.size(); ++id) {
        const graph::Layer& layer = declared.graph.layers[id];
        const graph::LayerPlan& numbers = declared.layers[id];
        const auto found = settings.layers.find(layer.name);
        const LayerOverride pinned = found == settings.layers.end() ? LayerOverride{} : found->second;
        const bool is_table = layer.as<graph::Embedding>() && !pinned.activations;
        if ((is_table ? numbers.output_source : numbers.weight_source) == graph::StepSource::calibrated &&
            !pinned.weights && !numbers.retries) {
            weights.push_back(layer.name);
        }
        if (step_comes_from_data(declared, id) && !layer.as<graph::Convert>() && numbers.widened_because.empty() &&
            !is_final_softmax[id] && !pinned.activations) {
            outputs.push_back(layer.name);
        }
    }
    std::vector<SearchVariable> variables;
    add_variables(variables, true, weights, settings.weights.format);
    if (includes_activations) add_variables(variables, false, outputs, settings.activations.format);
    return variables;
}

Positions positions_at(const std::vector<SearchVariable>& variables, int bits) {
    Positions positions;
    for (const SearchVariable& variable : variables) {
        std::size_t position = 0;
        while (position + 1 < variable.formats.size() && variable.formats[position].format.bits > bits) ++position;
        positions.push_back(position);
    }
    return positions;
}

Settings with_positions(Settings settings, const std::vector<SearchVariable>& variables, const Positions& positions) {
    for (std::size_t i = 0; i < variables.size(); ++i) {
        if (positions[i] == 0) continue;
        for (const std::string& name : variables[i].layers) {
            LayerOverride& entry = settings.layers[name];
            (variables[i].sets_weights ? entry.weights : entry.activations) = variables[i].formats[positions[i]];
        }
    }
    return settings;
}

}  // namespace qboard::quant
