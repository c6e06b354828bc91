#pragma once

#include <algorithm>

#include "sim/runtime/compile.h"
#include "tests/sim/runtime/timed_network.h"

namespace qboard::test {

/// A network, with codes in and out, compiled for a board.
struct Compiled {
    graph::Plan plan;
    compiler::Schedule schedule;

    Compiled(const std::string& network, const std::vector<std::string>& settings = {},
             const std::string& board = "edge", std::int64_t batch = 1)
        : plan(declared(network, settings)),
          schedule(runtime::compile(plan, import::load_board(board, io::parse_overrides(settings).board), batch)) {}

    compiler::Context context() const { return {plan, schedule, schedule.batch}; }

    graph::LayerId id(std::string_view name) const {
        return std::ranges::find(plan.graph.layers, name, &graph::Layer::name) - plan.graph.layers.begin();
    }
    const compiler::LayerSchedule& operator[](std::string_view name) const { return schedule.layers.at(id(name)); }

private:
    static graph::Plan declared(const std::string& network, std::vector<std::string> settings) {
        const ScratchFolder folder;
        settings.emplace_back("quant.io=codes");
        return runtime::load_workload(
                   {.network = folder.write("net.yaml", network), .overrides = io::parse_overrides(settings)})
            .declared;
    }
};

inline double dram_bytes(const io::Node& node) {
    return figure(node, "dram_read_bytes") + figure(node, "dram_write_bytes");
}

}  // namespace qboard::test
