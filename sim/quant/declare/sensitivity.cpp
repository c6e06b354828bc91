#include "sim/quant/declare/sensitivity.h"

#include <algorithm>
#include <cmath>

#include "sim/quant/layer_kinds.h"

namespace qboard::quant {
namespace {

using graph::Layer;
using graph::LayerId;
using numeric::BinaryKind;
using numeric::UnaryKind;
using Marks = std::vector<bool>;

/// Passes on the size of its inputs' values, and so their need for precision.
bool is_transparent(const Layer& layer) {
    return !is_matrix_layer(layer) && !layer.as<graph::RowFunction>() && !layer.as<graph::Embedding>();
}

bool is_binary(const Layer& layer, BinaryKind kind) {
    const auto* binary = layer.as<graph::Binary>();
    return binary != nullptr && binary->kind == kind;
}

class Analysis {
public:
    explicit Analysis(const graph::Graph& graph) : layers_(graph.layers), outputs_(graph.outputs), result_(size()) {}

    std::vector<Sensitivity> run(const ActivationSettings& settings) && {
        const Marks embeddings = where([](const Layer& layer) { return layer.as<graph::Embedding>(); });
        mark(upstream(embeddings, [](const Layer&) { return true; }), Precision::floats, "holds indices");
        if (!settings.widens_sensitive) return std::move(result_);
        keep_index_arithmetic();
        keep_masked_attention();
        keep_other_masks();
        keep_raw_features();
        keep_steep_functions();
        keep_mixed_outputs();
        widen_inputs();
        if (settings.has_wide_operands()) widen_operands();
        return std::move(result_);
    }

private:
    std::size_t size() const { return layers_.size(); }

    template <class Test>
    Marks where(Test test) const {
        Marks marks(size());
        for (LayerId id = 0; id < size(); ++id) marks[id] = test(layers_[id]);
        return marks;
    }

    static bool reads(const Layer& layer, const Marks& marks) {
        return std::ranges::any_of(layer.inputs, [&](LayerId input) { return marks[input]; });
    }

    /// The marked layers, and those that they reach by way of transparent ones.
    Marks downstream(Marks marks) const {
        for (LayerId id = 0; id < size(); ++id) {
            if (is_transparent(layers_[id]) && reads(layers_[id], marks)) marks[id] = true;
        }
        return marks;
    }

    /// What the marked layers read, and what that reads in turn if it `passes`.
    template <class Test>
    Marks upstream(const Marks& readers, Test passes) const {
        Marks marks(size());
        for (LayerId id = size(); id-- > 0;) {
            if (!readers[id] && !(marks[id] && passes(layers_[id]))) continue;
            for (const LayerId input : layers_[id].inputs) marks[input] = true;
        }
        return marks;
    }

    void mark(LayerId id, Precision precision, std::string_view reason) {
        if (result_[id].precision < precision) result_[id] = {precision, reason};
    }

    void mark(const Marks& marks, Precision precision, std::string_view reason) {
        for (LayerId id = 0; id < size(); ++id) {
            if (marks[id]) mark(id, precision, reason);
        }
    }

    /// Layers that compute from index inputs and constants alone.
    void keep_index_arithmetic() {
        Marks from_indices(size());
        for (LayerId id = 0; id < size(); ++id) {
            const Layer& layer = layers_[id];
            const auto is_exact = [&](LayerId input) {
                return from_indices[input] || layers_[input].as<graph::Constant>();
            };
            const auto* input = layer.as<graph::Input>();
            from_indices[id] = input ? input->holds_indices
                                     : is_transparent(layer) && reads(layer, from_indices) &&
                                           std::ranges::all_of(layer.inputs, is_exact);
        }
        mark(from_indices, Precision::floats, "computes on indices or a mask");
    }

    /// A mask adds huge numbers to the scores on their way from a MatMul to a softmax.
    void keep_masked_attention() {
        const Marks scores = downstream(where([](const Layer& layer) { return layer.as<graph::MatMul>(); }));
        const Marks before_softmax = upstream(where(is_softmax), is_transparent);
        Marks maskers(size());
        for (LayerId id = 0; id < size(); ++id) {
            const auto is_mask = [&](LayerId input) { return result_[input].precision == Precision::floats; };
            maskers[id] = layers_[id].as<graph::Binary>() && before_softmax[id] &&
                          (scores[id] || std::ranges::any_of(layers_[id].inputs, is_mask));
        }
        const Marks masked = downstream(maskers);
        const Marks masks = upstream(maskers, is_transparent);
        for (LayerId id = 0; id < size(); ++id) {
            if ((masked[id] && before_softmax[id]) || (is_softmax(layers_[id]) && reads(layers_[id], masked))) {
                mark(id, Precision::floats, "applies or reads a mask");
            } else if (masks[id] && !scores[id] && is_transparent(layers_[id])) {
                mark(id, Precision::floats, "computes a mask");
            }
        }
    }

    /// Whether the layer brings in a number of a mask's size.
    static bool is_huge(const Layer& layer) {
        const auto* unary = layer.as<graph::Unary>();
        if (unary == nullptr) return layer.as<graph::Constant>() && graph::holds_mask_values(layer.weights);
        const numeric::UnaryFunction& function = unary->function;
        return function.kind == UnaryKind::affine &&
               std::max(std::abs(function.alpha), std::abs(function.beta)) >= graph::least_mask_magnitude &&
               layer.activation.highest - layer.activation.lowest >= graph::least_mask_magnitude;
    }

    /// Masks also hide classes, and positions from a maximum. Only the size of their numbers tells them.
    void keep_other_masks() {
        Marks choosers = where([](const Layer& layer) {
            return is_softmax(layer) || (layer.is<graph::Pool, graph::Reduce>() && selects_elements(layer));
        });
        Marks is_output(size());
        for (const graph::Output& output : outputs_) choosers[output.layer] = is_output[output.layer] = true;
        const Marks before_choice = upstream(choosers, is_transparent);
        Marks sources(size());
        for (LayerId id = 0; id < size(); ++id) {
            const bool is_open = (before_choice[id] || is_output[id]) && result_[id].precision != Precision::floats;
            sources[id] = (is_open || layers_[id].as<graph::Unary>()) && is_huge(layers_[id]);
        }
        const Marks masked = downstream(sources);
        // What a huge number multiplies must be exactly 0 where it is meant to be.
        Marks scalers = sources;
        for (LayerId id = 0; id < size(); ++id) {
            if (is_binary(layers_[id], BinaryKind::multiply) && reads(layers_[id], sources)) scalers[id] = true;
        }
        const Marks masks = upstream(scalers, is_transparent);
        for (LayerId id = 0; id < size(); ++id) {
            const bool reaches_choice = before_choice[id] || choosers[id];
            if (reaches_choice && (masked[id] || (is_softmax(layers_[id]) && reads(layers_[id], masked)))) {
                mark(id, Precision::floats, "applies or reads a mask");
            } else if (masks[id] && is_transparent(layers_[id])) {
                mark(id, Precision::floats, "computes a mask");
            }
        }
    }

    /// The columns of a table have their own units until the network has scaled them.
    void keep_raw_features() {
        const Marks raw =
            downstream(where([](const Layer& layer) { return layer.is<graph::Input>() && layer.shape.size() == 1; }));
        const Marks constants = where([](const Layer& layer) { return layer.as<graph::Constant>(); });
        Marks scalers(size());
        for (LayerId id = 0; id < size(); ++id)
            scalers[id] = raw[id] && layers_[id].as<graph::Binary>() && reads(layers_[id], constants);
        mark(scalers, Precision::floats, "scales raw features");
        const Marks before = upstream(scalers, is_transparent);
        for (LayerId id = 0; id < size(); ++id) {
            if (before[id] && (raw[id] || constants[id])) mark(id, Precision::floats, "scales raw features");
        }
    }

    bool is_steep(const Layer& layer) const {
        if (const auto* unary = layer.as<graph::Unary>()) {
            const UnaryKind kind = unary->function.kind;
            return kind == UnaryKind::power || kind == UnaryKind::exp || kind == UnaryKind::log;
        }
        if (is_binary(layer, BinaryKind::divide)) return !layers_[layer.inputs[1]].as<graph::Constant>();
        return is_binary(layer, BinaryKind::multiply) && layer.inputs[0] == layer.inputs[1];
    }

    /// Such as the square, sum and power of LRN, whose values span many octaves.
    void keep_steep_functions() {
        const Marks steep = where([&](const Layer& layer) { return is_steep(layer); });
        const Marks after = downstream(steep);
        // A gate may be there to drop such a function's NaNs.
        Marks ends = steep;
        for (LayerId id = 0; id < size(); ++id) {
            if (is_binary(layers_[id], BinaryKind::gate) && after[layers_[id].inputs[0]]) ends[id] = true;
        }
        const Marks before = upstream(ends, is_transparent);
        for (LayerId id = 0; id < size(); ++id) {
            if (ends[id] || (after[id] && before[id])) {
                mark(id, Precision::floats, "is part of a power, exponential, logarithm or division");
            }
        }
    }

    /// A detector's last Concat sets probabilities beside coordinates, and one step cannot serve both.
    void keep_mixed_outputs() {
        Marks probabilities(size());
        Marks mixtures(size());
        for (LayerId id = 0; id < size(); ++id) {
            const Layer& layer = layers_[id];
            const auto* unary = layer.as<graph::Unary>();
            const auto is_probability = [&](LayerId input) { return probabilities[input]; };
            probabilities[id] = is_softmax(layer) || (unary && unary->function.kind == UnaryKind::sigmoid) ||
                                (is_mover(layer) && std::ranges::all_of(layer.inputs, is_probability));
            mixtures[id] = is_mover(layer) && !probabilities[id] && reads(layer, probabilities);
        }
        Marks is_final(size());
        for (const graph::Output& output : outputs_) is_final[output.layer] = is_mover(layers_[output.layer]);
        const Marks before_final = upstream(is_final, is_mover);
        for (LayerId id = 0; id < size(); ++id) {
            if (mixtures[id] && (is_final[id] || before_final[id])) {
                mark(id, Precision::floats, "joins probabilities to other outputs");
            }
        }
    }

    void widen_inputs() {
        const Marks softmaxes = where(is_softmax);
        const Marks norms = where(is_norm);
        const Marks scores = downstream(where([](const Layer& layer) { return layer.as<graph::MatMul>(); }));
        Marks attention(size());
        Marks floats(size());
        for (LayerId id = 0; id < size(); ++id) {
            attention[id] = softmaxes[id] && reads(layers_[id], scores);
            floats[id] = result_[id].precision == Precision::floats;
        }
        mark(upstream(norms, is_transparent), Precision::wide, "leads to a norm");
        mark(upstream(attention, is_transparent), Precision::wide, "leads to an attention softmax");
        mark(upstream(floats, is_mover), Precision::wide, "leads to a layer that is kept in floats");
        const Marks operands = upstream(where([](const Layer& layer) { return layer.as<graph::Binary>(); }), is_mover);
        for (LayerId id = 0; id < size(); ++id) {
            if (operands[id] && layers_[id].as<graph::Constant>()) mark(id, Precision::wide, "is a constant operand");
        }
    }

    /// A few of a transformer's features are tens of times the rest, after each norm and inside each MLP.
    void widen_operands() {
        const Marks norms = where(is_norm);
        mark(norms, Precision::wide, "comes from a norm");
        const Marks normalized = downstream(norms);
        const Marks weighted = where(has_weight_matrix);
        Marks projections(size());
        for (LayerId id = 0; id < size(); ++id) projections[id] = weighted[id] && reads(layers_[id], normalized);
        const Marks after = downstream(projections);
        const Marks before = upstream(weighted, is_transparent);
        for (LayerId id = 0; id < size(); ++id) {
            if ((normalized[id] || after[id]) && before[id]) mark(id, Precision::wide, "carries a norm's outliers");
        }
    }

    const std::vector<Layer>& layers_;
    const std::vector<graph::Output>& outputs_;
    std::vector<Sensitivity> result_;
};

}  // namespace

std::vector<Sensitivity> find_sensitive_layers(const graph::Graph& graph, const ActivationSettings& settings) {
    return Analysis(graph).run(settings);
}

}  // namespace qboard::quant
