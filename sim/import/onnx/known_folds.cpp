#include "sim/import/onnx/known_folds.h"

#include <algorithm>

namespace qboard::import::onnx {

std::optional<KnownFolds::Key> KnownFolds::key_of(const Operation& node,
                                                  const std::vector<std::optional<Value>>& inputs) {
    if (inputs.empty()) return std::nullopt;
    std::vector<Operand> operands;
    for (const std::optional<Value>& input : inputs) {
        if (input && !input->constant) return std::nullopt;
        operands.push_back(input ? Operand(input->constant, input->quantization, input->type, input->shape)
                                 : Operand());
    }
    std::map<std::string, Integers> attributes;
    for (const auto& [name, attribute] : node.attributes) {
        if (const auto* number = std::get_if<std::int64_t>(&attribute)) {
            attributes[name] = {*number};
        } else if (const auto* numbers = std::get_if<Integers>(&attribute)) {
            attributes[name] = *numbers;
        } else {
            return std::nullopt;
        }
    }
    return Key(node.type, node.outputs.size(), std::move(operands), std::move(attributes));
}

Values KnownFolds::results_of(const Operation& node, const std::vector<std::optional<Value>>& inputs,
                              const std::function<Values()>& translate) {
    const std::optional<Key> key = key_of(node, inputs);
    if (!key) return translate();
    if (const auto known = results_.find(*key); known != results_.end()) return known->second;
    Values results = translate();
    if (std::ranges::all_of(results, [](const Value& value) { return value.constant != nullptr; }))
        results_.emplace(*key, results);
    return results;
}

}  // namespace qboard::import::onnx
