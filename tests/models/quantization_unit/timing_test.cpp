#include "models/cost/cost_model.h"
#include "tests/support/catch.h"
#include "tests/support/commands.h"

namespace qboard::cost {
namespace {

using test::tile_of;

TEST_CASE("conversion follows the lanes, the ALUs and the pipeline") {
    const isa::Convert convert{.input = tile_of(0, 1000, numeric::float32),
                               .output = tile_of(4000, 1000),
                               .rows = 10,
                               .columns = 100,
                               .shifts_only = true};
    const Cost cost = CostModel({.quantizer = {.lanes = 16, .alus_per_lane = 4, .pipeline_stages = 3}}).price(convert);
    // The longest path has 20 operations.
    CHECK(cost.cycles == 63 * 5);
    CHECK(cost.latency == 3);
}

}  // namespace
}  // namespace qboard::cost
