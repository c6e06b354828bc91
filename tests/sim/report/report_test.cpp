#include "sim/report/report.h"

#include <algorithm>

#include "sim/io/table.h"
#include "sim/report/summary.h"
#include "tests/support/catch.h"

using namespace qboard;
using io::Node;

namespace {

report::LayerRow layer(const std::string& type, std::uint64_t macs, std::uint64_t compute, cost::Stall stall,
                       std::uint64_t stalled) {
    report::LayerRow row{.name = type, .type = type, .output_shape = {2, 3}, .activation_format = "int8"};
    row.activity = {.cycles = compute + stalled, .compute_cycles = compute, .macs = macs};
    row.activity.stalls[static_cast<int>(stall)] = stalled;
    row.activity.peak_macs_per_cycle = macs > 0 ? 1000 : 0;
    return row;
}

/// Four samples in 1,000 cycles at 500 MHz, which is 2 us, with 300,000 MACs and 0.5 uJ.
report::Findings two_layers() {
    const Node board = Node::Map{{"clock_mhz", 500}, {"scratchpad", Node::Map{{"size_kib", 4}}}};
    report::Findings findings{.config = Node::Map{{"network", "net"}, {"batch", 4}, {"board", board}},
                              .batch = 4,
                              .limit = {.array_cycles = 400, .dram_bytes = 1000, .dram_bytes_per_cycle = 10},
                              .layers = {layer("conv", 300'000, 500, cost::Stall::dram_read, 200),
                                         layer("concat", 0, 250, cost::Stall::dram_write, 50)}};
    cost::Activity& conv = findings.layers[0].activity;
    conv.energy_pj[0] = 400'000;
    conv.dram.read[0] = 1500;
    conv.dram_bus_bytes = 1600;
    conv.flash.read[1] = 70;
    findings.layers[0].scratchpad_bytes = 3072;
    findings.layers[1].activity.energy_pj[1] = 100'000;
    findings.layers[1].scratchpad_bytes = 2048;
    return findings;
}

Node report_of(const report::Findings& findings) {
    return report::make_report(findings, cost::CostModel({.clock_mhz = 500}));
}

std::string cause_of(const report::Findings& findings) {
    const Node limit = report_of(findings).at("limit");
    return limit.at("largest_cause").as_text() + " " + limit.at("largest_cause_cycles").as_text();
}

}  // namespace

TEST_CASE("A report's totals and rates follow from its rows") {
    const Node report = report_of(two_layers());
    CHECK(report.at("cycles").as_integer() == 1000);
    CHECK(report.at("latency_us").as_real() == 2);
    CHECK(report.at("samples_per_s").as_real() == 2e6);
    CHECK(report.at("power_mw").as_real() == Approx(250));
    // 600,000 operations for 0.5 uJ are 1.2e12 for a joule.
    CHECK(report.at("tops_per_w").as_real() == Approx(1.2));
    CHECK(report.at("utilization").as_real() == Approx(0.3));
    CHECK(report.at("peak_scratchpad_bytes").as_integer() == 3072);
    CHECK(report.at("dram_bus_bytes").as_integer() == 1600);
    CHECK(report.at("flash_read_bytes").as_integer() == 70);
    CHECK(report.at("layers").as_list()[0].at("bound").as_text() == "dram_read");
    CHECK(report.at("layers").as_list()[1].at("bound").as_text() == "compute");
}

TEST_CASE("A run of no cycles has rates of 0") {
    report::Findings findings = two_layers();
    findings.layers.clear();
    findings.limit = {};
    const Node report = report_of(findings);
    for (const char* rate : {"samples_per_s", "power_mw", "tops_per_w"}) CHECK(report.at(rate).as_real() == 0);
    CHECK_THAT(report::summary_text(report), !Mentions("nan") && !Mentions("cause"));
}

TEST_CASE("The limit is the slowest of the arrays and the memories, and the largest cause beyond it is named") {
    report::Findings findings = two_layers();
    CHECK(report_of(findings).at("limit_cycles").as_integer() == 400);
    CHECK(cause_of(findings) == "concat layers, which have no MACs 300");
    findings.layers.pop_back();
    CHECK(cause_of(findings) == "dram_read stalls of the arrays 200");
    findings.limit.array_cycles = 150;
    CHECK(cause_of(findings) == "filling and draining the arrays for each tile 350");

    // Of 700 cycles, the DRAM needs 250 and takes 400.
    findings.limit.dram_bytes_per_cycle = 4;
    CHECK(report_of(findings).at("limit_cycles").as_integer() == 250);
    CHECK(cause_of(findings) == "work that no DRAM traffic overlaps, most of all in conv layers 300");

    // The flash needs 280 and takes 560.
    findings.limit.flash_bytes = 35;
    findings.limit.flash_bytes_per_cycle = 0.125;
    CHECK(report_of(findings).at("limit_cycles").as_integer() == 280);
    CHECK(cause_of(findings) == "flash traffic beyond the compulsory bytes 280");
}

TEST_CASE("The summary gives the distance from the limit, and ends with the warnings") {
    report::Findings findings = two_layers();
    findings.warnings = {"Input '\x1b[2J' saturates."};
    const std::string text = report::summary_text(report_of(findings));
    CHECK_THAT(text, Mentions("400 cycles, for the arrays alone; this run takes 2.50 times that"));
    CHECK_THAT(text, Mentions("with 300 cycles, is concat layers"));
    CHECK_THAT(text, Mentions("3.0 of 4 KiB"));
    CHECK(text.ends_with("\n\nwarning: Input '?[2J' saturates.\n"));
}

TEST_CASE("layers.csv has a cell under each heading") {
    const std::vector<Node::List> rows = io::parse_table(report::layers_csv(report_of(two_layers())), "layers.csv");
    REQUIRE(rows.size() == 3);
    const auto cell = [&](const std::string& heading) {
        return rows[1].at(std::ranges::find(rows[0], heading, &Node::as_text) - rows[0].begin()).as_text();
    };
    CHECK(cell("output_shape") == "2x3");
    CHECK(cell("stall_dram_read") == "200");
    CHECK(cell("scratchpad_bytes") == "3072");
    CHECK(cell("flash_read_bytes") == "70");
}
