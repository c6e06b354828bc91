#include "sim/quant/declare/shared_weights.h"

#include <algorithm>
#include <unordered_map>

#include "sim/quant/layer_kinds.h"

namespace qboard::quant {

using graph::LayerId;

void declare_shared_weights(graph::Plan& plan) {
    std::unordered_map<const void*, std::vector<LayerId>> owners;
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        const graph::Layer& layer = plan.graph.layers[id];
        if (!has_weight_matrix(layer)) continue;
        graph::LayerPlan& numbers = plan.layers[id];
        const auto has_same_codes = [&](LayerId other) {
            const graph::LayerPlan& theirs = plan.layers[other];
            return plan.graph.layers[other].weights.shape() == layer.weights.shape() &&
                   theirs.weights == numbers.weights && theirs.weight_source == numbers.weight_source &&
                   theirs.per_channel_weights == numbers.per_channel_weights &&
                   theirs.weight_request.is_automatic == numbers.weight_request.is_automatic;
        };
        std::vector<LayerId>& known = owners[layer.weights.identity()];
        const auto owner = std::ranges::find_if(known, has_same_codes);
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
