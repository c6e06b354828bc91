#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/graph/samples.h"
#include "sim/import/network.h"
#include "sim/import/onnx/model.h"

namespace qboard::import::onnx {

/// A batch of `samples` to read the model with, and follow through it.
struct BatchTrial {
    std::vector<Shape> shapes;
    std::int64_t samples = 2;
    /// For each input, as `SampleLayout::stride`.
    Integers strides;
    /// Constants that the model works out from shapes are compared too.
    bool reads_constants = true;
};

struct TracedOutput {
    graph::SampleLayout layout;
    Shape shape;
};

/// Gives nothing if the model is refused with such a batch.
using TryBatch = std::function<std::optional<std::vector<TracedOutput>>(const BatchTrial&)>;

struct InputShapes {
    std::vector<Shape> shapes;
    /// `Input::runs`, `Output::runs` and `Output::growing_axis`, or empty if all runs are 1.
    Integers input_runs;
    Integers output_runs;
    Integers growing_axes;
};

/// An open size comes from the options. Otherwise it is the batch, and so 1, if the model keeps samples apart along it
/// and treats each alike. Any other comes from the data.
InputShapes settle_input_shapes(const std::vector<DeclaredInput>& inputs, const NetworkOptions& options,
                                const TryBatch& try_batch);

}  // namespace qboard::import::onnx
