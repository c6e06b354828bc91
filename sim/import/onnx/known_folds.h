#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "sim/import/onnx/model.h"

namespace qboard::import::onnx {

/// Gives nodes that do the same to the same constants one result, so that weights stay shared where each of their uses
/// has a Transpose, Cast or DequantizeLinear of its own.
class KnownFolds {
public:
    /// Calls `translate` unless such a node has been folded before.
    Values results_of(const Operation& node, const std::vector<std::optional<Value>>& inputs,
                      const std::function<Values()>& translate);

private:
    using Operand = std::tuple<std::shared_ptr<const Elements>, std::shared_ptr<const Quantization>, Type, Shape>;
    using Key = std::tuple<std::string, std::size_t, std::vector<Operand>, std::map<std::string, Integers>>;

    /// None unless all inputs are constants, and all attributes are integers.
    static std::optional<Key> key_of(const Operation& node, const std::vector<std::optional<Value>>& inputs);

    std::map<Key, Values> results_;
};

}  // namespace qboard::import::onnx
