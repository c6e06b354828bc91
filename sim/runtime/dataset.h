#pragma once

#include <map>

#include "sim/io/npy.h"
#include "sim/quant/samples.h"

namespace qboard::runtime {

struct Dataset {
    quant::Samples samples;
    /// A file holds one sample and no axis for samples, so the outputs get none either.
    bool is_bare = false;
};

/// Opens one `.npy` file for each of the network's inputs, given as `FILE` or `NAME=FILE`.
Dataset open_dataset(const graph::Graph& graph, const std::vector<std::string>& files, std::string_view option);

/// Seeded, nearly normal values of deviation 1, or zeros and ones for inputs of whole numbers.
Dataset random_dataset(const graph::Graph& graph, std::int64_t count);

/// The shape of each file by the name given to it, or by "".
std::map<std::string, graph::Shape> shapes_of_files(const std::vector<std::string>& files);

}  // namespace qboard::runtime
