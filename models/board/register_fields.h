#pragma once

#include "models/board/counters.h"
#include "models/format_controller/commands.h"

// The structs that registers show. Fields may be appended, and any other change needs a new `encoding_version`.
namespace qboard::isa {

QBOARD_FIELDS(numeric::Fit, uniform_share, sigma, is_mixture, mixture_distance, gaussian_distance);
QBOARD_FIELDS(numeric::Selection, format, step, lowest, highest, fit, predicted_sqnr_db, conventional_sqnr_db);
QBOARD_FIELDS(cost::Traffic, read, written);
QBOARD_FIELDS(board::registers::Counters, cycles, compute_cycles, stalls, macs, peak_macs_per_cycle, dram, scratchpad,
              accumulator, array_input_reads, array_weight_reads, energy_pj, saturated, invalid, flash, dram_bus_bytes,
              more_stalls, more_energy_pj);

}  // namespace qboard::isa
