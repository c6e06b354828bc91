#pragma once

#include <string>

#include "sim/io/node.h"

namespace qboard::quant {

/// A quantization file: settings, or a saved plan with the settings that made it.
struct Settings {};

/// Reads a `.yaml` file or a preset, with `overrides` laid on top.
Settings load_settings(const std::string& file_or_preset, const io::Node& overrides = {});

/// Every setting, for reports.
io::Node resolved_settings(const Settings& settings);

/// False for a saved plan, and where everything is `float32`.
bool needs_calibration_data(const Settings& settings);

io::Node settings_schema();

}  // namespace qboard::quant
