#pragma once

#include "sim/graph/graph.h"
#include "sim/io/node.h"

namespace qboard::import {

/// Builds the network that a YAML file describes.
graph::Graph read_yaml_network(const io::Node& root, const std::string& default_name, bool for_version1_plan = false);

}  // namespace qboard::import
