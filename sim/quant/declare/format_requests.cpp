#include "sim/quant/declare/format_requests.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/quant/declare/sensitivity.h"
#include "sim/quant/layer_kinds.h"

namespace qboard::quant {
namespace {

using graph::Layer;

constexpr int wide_bits = 16;

std::vector<const LayerOverride*> overrides_by_layer(const graph::Graph& graph, const Settings& settings) {
    static const LayerOverride none;
    std::vector<const LayerOverride*> overrides(graph.layers.size(), &none);
    auto unused = settings.layers;
    for (graph::LayerId id = 0; id < graph.layers.size(); ++id) {
        const Layer& layer = graph.layers[id];
        if (unused.erase(layer.name) == 0) continue;
        const LayerOverride& entry = settings.layers.at(layer.name);
        if (entry.weights && !entry.activations && !has_weight_matrix(layer) && !is_stored(layer)) {
            throw io::InputError(entry.place, fmt::format("layer '{}' has no weights to quantize; set its 'format' or "
                                                          "'activations.format'",
                                                          layer.name));
        }
        overrides[id] = &entry;
    }
    if (unused.empty()) return overrides;
    std::vector<std::string> names;
    names.reserve(graph.layers.size());
    for (const Layer& layer : graph.layers) names.push_back(layer.name);
    const auto& [name, entry] = *unused.begin();
    throw io::InputError(entry.place,
                         fmt::format("the network has no layer '{}'; {}", name, io::suggestion(name, names)));
}

void require_importable(const graph::Graph& graph, const Settings& settings) {
    const auto is_neutral = [](const numeric::FormatSpec& spec) {
        return spec == numeric::FormatSpec{} || spec.format.is_float();
    };
    if (is_neutral(settings.weights.format) && is_neutral(settings.activations.format) &&
        settings.calibration.method == CalibrationSettings{}.method) {
        return;
    }
    throw io::InputError(
        fmt::format("'{}' came quantized and keeps its own formats and steps; run it with the int8 or "
                    "float32 preset, or quantize the float model",
                    graph.name));
}

Storage as_fixed(const std::optional<graph::Encoding>& encoding) {
    return encoding ? Storage{.spec = {encoding->format}, .fixed = &*encoding} : Storage{};
}

FormatRequest imported_request(const Layer& layer, const Settings& settings, const LayerOverride& entry) {
    if (entry.activations && !entry.activations->format.is_float()) {
        throw io::InputError(entry.place, fmt::format("layer '{}' is in a model that came quantized and keeps its "
                                                      "output's format; set float32, or only 'weights.format'",
                                                      layer.name));
    }
    // The rounding of an output stays even in floats, since it may be all that is left of a ReLU.
    FormatRequest request{.output = as_fixed(layer.fixed_output), .is_explicit = entry.activations.has_value()};
    request.needs_floats = request.is_explicit || settings.activations.format.format.is_float();
    if (entry.weights) {
        request.weights.spec = *entry.weights;
    } else if (!settings.weights.format.format.is_float()) {
        request.weights = as_fixed(layer.fixed_weights);
    }
    if (is_stored(layer) && request.weights.fixed && request.weights.fixed->steps.size() == 1)
        request.output = request.weights;
    return request;
}

FormatRequest free_request(const Layer& layer, const Settings& settings, const LayerOverride& entry,
                           Sensitivity sensitivity) {
    FormatRequest request{.output = {settings.activations.format},
                          .weights = {entry.weights.value_or(settings.weights.format)}};
    if (sensitivity.is_exact && !entry.weights) request.weights = {};
    const bool is_table = layer.as<graph::Embedding>() != nullptr;
    const auto& named = is_stored(layer) && entry.weights ? entry.weights : entry.activations;
    if (named) {
        request.output.spec = *named;
        request.is_explicit = true;
    } else if (is_table && sensitivity.precision != Precision::floats) {
        // One step serves a whole table, which takes more bits than a step for each channel does.
        const bool is_too_narrow = sensitivity.precision == Precision::wide && request.weights.spec.format.bits < 8;
        const Storage eight_bits{.spec = {numeric::integer_format(8)}, .widened_because = sensitivity.reason};
        request.output = is_too_narrow ? eight_bits : request.weights;
    } else if (sensitivity.precision == Precision::floats && !request.output.is_float()) {
        request.output = {.widened_because = sensitivity.reason};
    } else if (sensitivity.precision == Precision::wide) {
        request.output = widened(request.output, sensitivity.reason);
    }
    request.needs_floats =
        request.output.is_float() && (request.is_explicit || sensitivity.precision == Precision::floats);
    return request;
}

}  // namespace

bool came_quantized(const graph::Graph& graph) {
    return std::ranges::any_of(graph.layers,
                               [](const Layer& layer) { return layer.fixed_output || layer.fixed_weights; });
}

Storage widened(Storage storage, std::string_view reason) {
    if (storage.spec.format.bits >= wide_bits) return storage;
    return {.spec = {numeric::integer_format(wide_bits)}, .widened_because = reason};
}

std::vector<FormatRequest> find_format_requests(const graph::Graph& graph, const Settings& settings) {
    const std::vector<const LayerOverride*> overrides = overrides_by_layer(graph, settings);
    const std::vector<Sensitivity> sensitivities = find_sensitive_layers(graph, settings);
    const bool is_imported = came_quantized(graph);
    if (is_imported) require_importable(graph, settings);
    std::vector<FormatRequest> requests;
    requests.reserve(graph.layers.size());
    for (graph::LayerId id = 0; id < graph.layers.size(); ++id) {
        const Layer& layer = graph.layers[id];
        const LayerOverride& entry = *overrides[id];
        FormatRequest request = is_imported ? imported_request(layer, settings, entry)
                                            : free_request(layer, settings, entry, sensitivities[id]);
        request.per_channel = entry.granularity.value_or(settings.weights.granularity) == Granularity::channel;
        if (has_weight_matrix(layer) && request.weights.is_float()) request.needs_floats = true;
        requests.push_back(request);
    }
    return requests;
}

}  // namespace qboard::quant
