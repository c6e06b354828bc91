#pragma once

#include "sim/compiler/lowering/tiling.h"

// Each emits the commands of one layer.
namespace qboard::compiler {

/// With the layer that is fused into it, if any.
void lower_matrix(Stage& stage);

void lower(Stage& stage, const graph::Pool& pool);
void lower(Stage& stage, const graph::Reduce& reduce);
void lower(Stage& stage, const graph::RowFunction& row);

/// A Unary, Binary, Where or Convert.
void lower_elementwise(Stage& stage);
void lower(Stage& stage, const graph::Concat& concat);
void lower(Stage& stage, const graph::Reshape& reshape);
void lower(Stage& stage, const graph::Transpose& transpose);
void lower(Stage& stage, const graph::Slice& slice);
void lower(Stage& stage, const graph::Take& take);
void lower(Stage& stage, const graph::Embedding& embedding);

}  // namespace qboard::compiler
