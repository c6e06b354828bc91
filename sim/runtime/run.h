#pragma once

#include "sim/io/output.h"
#include "sim/quant/settings.h"
#include "sim/runtime/options.h"

namespace qboard::runtime {

/// All of `qboard run`. Returns the report, and writes the run's files to `folder` if there is one, without committing.
io::Node run(const RunOptions& options, io::OutputFolder* folder = nullptr);

/// Refuses options that contradict each other or the quantization.
void check_options(const RunOptions& options, const quant::Settings& settings);

}  // namespace qboard::runtime
