#pragma once

#include "models/cost/config.h"
#include "sim/io/fields.h"

namespace qboard::import {

/// Names every setting of a board.
void describe_board(io::Fields& fields, cost::BoardConfig& board);

/// The sections that start from a preset or a file of their own.
void describe_dram(io::Fields& fields, cost::DramConfig& dram);
void describe_technology(io::Fields& fields, cost::Technology& technology);

}  // namespace qboard::import
