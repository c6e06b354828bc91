#pragma once

#include "sim/import/board.h"
#include "sim/runtime/run.h"
#include "sim/runtime/workload.h"
#include "tests/support/files.h"

namespace qboard::test {

/// The report of a timing run. `network` is YAML text or a preset's name. Its outputs are codes, like any other
/// layer's, so that a lone layer is timed as it would be within a network.
inline io::Node timing_report(const std::string& network, std::vector<std::string> settings = {},
                              const std::string& board = "edge", std::int64_t batch = 1) {
    settings.emplace_back("quant.activations.precise_outputs=false");
    const ScratchFolder folder;
    const bool is_text = network.find(':') != std::string::npos;
    return runtime::run({.network = is_text ? folder.write("net.yaml", network).string() : network,
                         .board = board,
                         .overrides = io::parse_overrides(settings),
                         .batch = batch});
}

inline io::Node row_named(const io::Node& report, std::string_view name) {
    for (const io::Node& layer : report.at("layers").as_list()) {
        if (layer.at("name").as_text() == name) return layer;
    }
    throw std::out_of_range("the report has no such layer");
}

inline double figure(const io::Node& node, std::string_view key) { return node.at(key).as_real(); }

}  // namespace qboard::test
