#pragma once

#include "sim/io/fields.h"

// The keys of the parts of a network file that the reader walks by hand, for it and for the JSON Schema.
namespace qboard::import {

void network_keys(io::Fields& fields);
void block_keys(io::Fields& fields);
/// Of an item of `layers` that uses a block, other than the block's parameters.
void block_use_keys(io::Fields& fields);

std::vector<std::string> keys_of(const io::Description& describe);

}  // namespace qboard::import
