#include "sim/report/table.h"

#include "tests/support/catch.h"

using namespace qboard::report;

TEST_CASE("Columns align by their width on a terminal, and empty ones vanish") {
    Table table("llr");
    table.add({"層", "", "1"});
    table.add({"abc", "", "22"});
    CHECK(table.text() == "層    1\nabc  22\n");
}

TEST_CASE("Figures are written for people") {
    CHECK(with_commas(-1234567) == "-1,234,567");
    CHECK(figure_text(1234.5678) == "1234.6");
    CHECK(figure_text(1234567.8) == "1,234,568");
}
