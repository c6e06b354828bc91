#pragma once

#include "sim/graph/graph.h"

namespace qboard::quant {

/// Which tensors of a graph the board can hold in an MX format, and along which axis.
class BlockAxes {
public:
    using Axis = std::optional<std::int64_t>;

    explicit BlockAxes(const graph::Graph& graph);

    /// The axis along which `reader` can take blocks from `source`.
    Axis for_reading(graph::LayerId reader, graph::LayerId source) const;
    /// The axis along which a layer can write blocks that all its readers can take.
    Axis for_writing(graph::LayerId id) const { return is_writable_[id] ? axes_[id] : std::nullopt; }

private:
    const graph::Graph& graph_;
    std::vector<Axis> axes_;
    std::vector<bool> is_writable_;
};

/// What a tensor that cannot hold blocks has instead: integers wide enough that rounding twice costs little.
numeric::Format without_blocks(const numeric::Format& format);

}  // namespace qboard::quant
