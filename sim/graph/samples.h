#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/graph/graph.h"

// Proves from a graph's structure that it keeps the samples of a batch apart.
namespace qboard::graph {

/// Where a tensor holds its samples: element `i`, in C order, belongs to sample `i / stride % samples`.
struct SampleLayout {
    /// 0 for a tensor that depends on no sample.
    std::int64_t stride = 0;
    /// Some element depends on several samples, or on which sample it belongs to.
    bool is_mixed = false;
    /// A hash of how one sample is computed. Unless the batch's size enters the arithmetic, every size gives the same.
    std::size_t computation = 0;
};

/// Follows `samples` samples from the inputs, whose strides are given, to every layer. It reads the weights of the
/// layers that `reads_values` marks, and the constants that span the samples. If that is empty it reads none, and takes
/// constants to be alike for all samples.
std::vector<SampleLayout> trace_samples(const Graph& graph, std::int64_t samples,
                                        std::span<const std::int64_t> input_strides,
                                        const std::vector<bool>& reads_values = {});

}  // namespace qboard::graph
