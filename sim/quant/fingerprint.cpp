#include "sim/quant/fingerprint.h"

#include <fmt/core.h>

#include <bit>

#include "sim/reference/float_layers.h"

namespace qboard::quant {
namespace {

/// FNV-1a, on whole words.
class Hash {
public:
    void add(std::uint64_t word) { state_ = (state_ ^ word) * 0x100000001b3; }
    void add(std::string_view text) {
        add(text.size());
        for (const char character : text) add(static_cast<unsigned char>(character));
    }
    std::string text() const { return fmt::format("x{:016x}", state_); }

private:
    std::uint64_t state_ = 0xcbf29ce484222325;
};

}  // namespace

std::string fingerprint_of_text(std::string_view text) {
    Hash hash;
    hash.add(text);
    return hash.text();
}

std::string fingerprint_of_structure(const graph::Graph& graph) {
    Hash hash;
    for (const graph::Layer& layer : graph.layers) {
        hash.add(layer.name);
        hash.add(graph::type_name(graph, layer));
        hash.add(graph::to_string(layer.shape));
        hash.add(fmt::format("{} {}", layer.activation.lowest, layer.activation.highest));
        if (layer.weights) hash.add(graph::to_string(layer.weights.shape()));
        for (const graph::LayerId input : layer.inputs) hash.add(input);
    }
    for (const graph::Output& output : graph.outputs) hash.add(output.layer);
    return hash.text();
}

std::string fingerprint_of_weights(const graph::Graph& graph) {
    Hash hash;
    for (const graph::Layer& layer : graph.layers) {
        for (const graph::Tensor* tensor : {&layer.weights, &layer.bias}) {
            for (const float value : reference::values_or_none(*tensor)) hash.add(std::bit_cast<std::uint32_t>(value));
        }
    }
    return hash.text();
}

}  // namespace qboard::quant
