#include "models/cost/cost_model.h"
#include "tests/support/catch.h"

namespace qboard::cost {
namespace {

TEST_CASE("only an automatic format needs the fit and the search") {
    const CostModel model({});
    CHECK(model.price(isa::Inspect{.rows = 8, .columns = 100}).cycles == 100);
    CHECK(model.price(isa::Select{}).cycles == 16);
    CHECK(model.price(isa::Select{.request = {.is_automatic = true}}).cycles == 400 + 5 * 120 + 16);
}

}  // namespace
}  // namespace qboard::cost
