#pragma once

#include "sim/compiler/lowering/tiling.h"

namespace qboard::compiler {

/// Streams [rows][columns] floats through the format controller. With `by_row`, each row counts as a channel with a
/// step of its own.
void inspect(Job job, View floats, bool by_row);

}  // namespace qboard::compiler
