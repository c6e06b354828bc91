#include "models/cost/cost_model.h"
#include "tests/support/catch.h"

namespace qboard::cost {
namespace {

TEST_CASE("vector work is a step a lane a cycle") {
    const CostModel model({});
    const isa::WindowAxis halve{.inputs = 8, .outputs = 4, .taps = 2, .stride = 2};
    CHECK(model.price(isa::Pool{.rows = halve, .cols = halve, .channels = 16}).cycles == 1024 / 32.0);
    CHECK(model.price(isa::Binary{.elements = 640}).cycles == 20);
    CHECK(model.price(isa::Where{.elements = 640}).cycles == 20);
    CHECK(model.price(isa::Binary{.function = {numeric::BinaryKind::divide}, .elements = 640}).cycles == 80);
    // Three passes, and a reciprocal a row.
    CHECK(model.price(isa::RowOperation{.rows = 10, .columns = 64}).cycles == 3 * 20 + 10 * 4);
}

}  // namespace
}  // namespace qboard::cost
