#include "sim/quant/plan/fingerprint.h"

#include <fmt/core.h>

#include <bit>
#include <boost/pfr/core.hpp>
#include <ranges>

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

template <class Value>
void add_fields(Hash& hash, const Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
        hash.add(std::bit_cast<std::uint64_t>(double{value}));
    } else if constexpr (std::is_scalar_v<Value>) {
        hash.add(static_cast<std::uint64_t>(value));
    } else if constexpr (std::ranges::range<Value>) {
        hash.add(value.size());
        for (const auto& item : value) add_fields(hash, item);
    } else if constexpr (!std::is_empty_v<Value>) {
        boost::pfr::for_each_field(value, [&](const auto& field) { add_fields(hash, field); });
    }
}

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
        std::visit([&](const auto& op) { add_fields(hash, op); }, layer.op);
        for (const auto& fixed : {layer.fixed_output, layer.fixed_weights}) {
            if (!fixed) continue;
            add_fields(hash, std::array<int, 3>{fixed->format.bits, fixed->format.is_signed, fixed->format.zero_point});
            add_fields(hash, fixed->steps);
        }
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
