// Matrix products.
#include "sim/import/onnx/call.h"

namespace qboard::import::onnx {
namespace {

Values multiply(Emitter& emitter, Call& call) { return {matmul(emitter, call.float_input(0), call.float_input(1))}; }

Values general_product(Emitter& emitter, Call& call) {
    return {gemm(emitter, call, call.float_input(0), call.float_input(1), call.optional_input(2))};
}

}  // namespace

Value gemm(Emitter& emitter, Call& call, Value left, Value right, std::optional<Value> addend) {
    if (left.rank() != 2 || right.rank() != 2) {
        refuse("it needs two matrices, not {} and {}", to_string(left.shape), to_string(right.shape));
    }
    const double alpha = call.number("alpha", 1);
    const double beta = call.number("beta", 1);
    const bool is_transposed = call.flag("transB");
    if (call.flag("transA")) left = transpose(emitter, left, {1, 0}, "left");
    if (addend) addend = affine(emitter, *addend, beta, 0, "beta");

    Value product;
    if (right.constant) {
        const Shape row{1, right.shape[is_transposed ? 0 : 1]};
        std::optional<Value> bias;
        if (addend && addend->constant && broadcast_shape(addend->shape, row) == row) {
            bias = expand_constant(*addend, row);
            addend.reset();
        }
        product = dense(emitter, left, affine(emitter, right, alpha, 0), is_transposed, bias);
    } else {
        if (is_transposed) right = transpose(emitter, right, {1, 0}, "right");
        product = affine(emitter, matmul(emitter, left, right), alpha, 0, "alpha");
    }
    return addend ? binary(emitter, BinaryKind::add, product, *addend, "add") : product;
}

OperatorTable matrix_operators() { return {{"MatMul", multiply}, {"Gemm", general_product}}; }

}  // namespace qboard::import::onnx
