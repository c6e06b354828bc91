#pragma once

#include <span>
#include <vector>

#include "sim/graph/graph.h"

namespace qboard::reference {

/// The sums of products of a Conv, Dense or MatMul, without bias or scale. `right` is the weights, or the second
/// input of a MatMul. `T` is float or double.
template <class T>
std::vector<T> multiply(const graph::Graph& graph, const graph::Layer& layer, std::span<const T> left,
                        std::span<const T> right);

/// The same sums for levels of any size, exactly.
std::vector<numeric::Int128> multiply_exactly(const graph::Graph& graph, const graph::Layer& layer,
                                              std::span<const std::int64_t> left, std::span<const std::int64_t> right);

}  // namespace qboard::reference
