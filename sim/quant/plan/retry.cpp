#include "sim/quant/plan/retry.h"

#include <algorithm>
#include <cmath>

#include "sim/quant/declare/signs.h"
#include "sim/quant/plan/derive.h"

namespace qboard::quant {
namespace {

using graph::LayerId;

/// The model's biases, with whatever correction they were given.
std::vector<double> corrected_biases(const graph::Plan& plan, LayerId id) {
    std::vector<double> biases = model_biases(plan.graph.layers[id]);
    const std::vector<double> planned = planned_biases(plan, id);
    for (std::size_t i = 0; i < biases.size(); ++i) {
        const double step = plan.input_encoding(id).step() * plan.layers[id].weights.step(i);
        biases[i] += planned[i] - std::round(biases[i] / step) * step;
    }
    return biases;
}

}  // namespace

std::vector<LayerId> retryable_converts(const graph::Plan& plan) {
    std::vector<LayerId> converts;
    for (LayerId id = 0; id < plan.layers.size(); ++id) {
        if (plan.layers[id].retries && plan.graph.layers[id].is<graph::Convert>()) converts.push_back(id);
    }
    return converts;
}

void widen_to_hold(graph::Encoding& encoding, double lowest, double highest) {
    const int length = numeric::no_overflow_fraction_bits(encoding.format, lowest, highest);
    encoding.steps = {std::max(encoding.step(), std::ldexp(1.0, -length))};
}

graph::Plan with_no_overflow_step(const graph::Plan& plan, LayerId convert, double lowest, double highest) {
    graph::Plan changed = plan;
    widen_to_hold(changed.layers[convert].output, lowest, highest);
    pass_on_encodings(changed);
    const auto has_new_step = [&](LayerId input) { return encoding_owner(plan, input) == convert; };
    for (LayerId id = convert + 1; id < plan.layers.size(); ++id) {
        if (std::ranges::any_of(plan.graph.layers[id].inputs, has_new_step))
            derive_numbers(changed, id, corrected_biases(plan, id));
    }
    return changed;
}

}  // namespace qboard::quant
