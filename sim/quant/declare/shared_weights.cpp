#include "sim/quant/declare/shared_weights.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "sim/quant/layer_kinds.h"

namespace qboard::quant {
namespace {

using graph::LayerId;

/// All that a layer's stored codes depend on, beside their tensor's values.
auto storage_of(const graph::Plan& plan, LayerId id) {
    const graph::Layer& layer = plan.graph.layers[id];
    const graph::LayerPlan& numbers = plan.layers[id];
    const bool is_table = is_stored(layer);
    const auto* conv = layer.as<graph::Conv>();
    return std::tuple(layer.op.index(), layer.weights.shape(), conv != nullptr ? conv->groups : 1,
                      is_table ? numbers.output : numbers.weights,
                      is_table ? numbers.output_source : numbers.weight_source,
                      is_table ? numbers.automatic_output : numbers.weight_request.is_automatic,
                      numbers.per_channel_weights, numbers.retries);
}

}  // namespace

void declare_shared_weights(graph::Plan& plan) {
    std::unordered_map<const void*, std::vector<LayerId>> owners;
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        const graph::Layer& layer = plan.graph.layers[id];
        if (!has_weight_matrix(layer) && !is_stored(layer)) continue;
        graph::LayerPlan& numbers = plan.layers[id];
        std::vector<LayerId>& known = owners[layer.weights.identity()];
        const auto owner =
            std::ranges::find_if(known, [&](LayerId other) { return storage_of(plan, other) == storage_of(plan, id); });
        if (owner == known.end()) {
            known.push_back(id);
            continue;
        }
        numbers.weights_of = *owner;
        numbers.has_error_feedback = plan.layers[*owner].has_error_feedback = false;
    }
}

std::vector<bool> find_weight_sharers(const graph::Plan& plan) {
    std::vector<bool> shares(plan.layers.size());
    for (LayerId id = 0; id < shares.size(); ++id) {
        if (const auto owner = plan.layers[id].weights_of) shares[id] = shares[*owner] = true;
    }
    return shares;
}

}  // namespace qboard::quant
