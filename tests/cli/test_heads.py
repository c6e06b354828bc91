"""What decides a result is not clipped, wherever it lies in a network, and products stay int8 by int8."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser


def save(qboard, text, **constants):
    model = parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> model {text}')
    model.graph.initializer.extend(numpy_helper.from_array(np.float32(v), name) for name, v in constants.items())
    onnx.save(model, qboard.folder / "model.onnx")
    return "model.onnx"


def softmax(logits, axis):
    powers = np.exp(logits - logits.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def test_a_box_decoder_with_an_expectation_reads_wide_logits(qboard):
    random = np.random.default_rng(0)
    box, bins = random.normal(size=(16, 8, 1, 1)), np.arange(16.0).reshape(1, 16, 1, 1)
    text = """(float[1, 8, 10, 10] x) => (float[1, 1, 10, 10] y) {
        logits = Conv(x, box)
        shares = Softmax<axis = 1>(logits)
        distance = Conv(shares, bins)
        y = Mul(distance, stride)
    }"""
    model = save(qboard, text, box=box, bins=bins, stride=32)
    data = qboard.array("x.npy", random.normal(size=(8, 8, 10, 10)).astype(np.float32))
    rows = qboard.report(model, "--input", data)["layers"]
    products = [row for row in rows if row["macs"]]
    assert [(row["operand_bits"]["weights"], row["operand_bits"]["input"]) for row in products] == [(8, 8)] * 2
    assert products[0]["activation_format"] == "int16"
    assert not any(row["saturated"] for row in rows[rows.index(products[0]) :])


@pytest.mark.parametrize("between", ["Softmax", "Identity", "Relu"])
def test_logits_that_are_an_output_and_feed_later_products_are_not_clipped(qboard, between):
    random = np.random.default_rng(0)
    text = f"""(float[1, 16] x) => (float[1, 500] y, float[1, 2] z) {{
        y = MatMul(x, a)
        shares = {between}(y)
        hidden = MatMul(shares, b)
        active = Relu(hidden)
        z = MatMul(active, c)
    }}"""
    model = save(qboard, text, a=random.normal(size=(16, 500)), b=random.normal(size=(500, 4)), c=np.ones((4, 2)))
    samples = random.normal(size=(100, 16)).astype(np.float32)
    data = ["--calibration", qboard.array("c.npy", samples[:14]), "--input", qboard.array("x.npy", samples[14:])]
    products = [row for row in qboard.report(model, *data)["layers"] if row["macs"]]
    assert products[0]["saturated"] == 0
    assert [row["operand_bits"]["input"] for row in products] == [8] * 3


def test_a_bias_may_hide_classes_with_minus_infinity(qboard):
    random = np.random.default_rng(0)
    weights, bias = random.normal(size=(8, 4)) / 3, np.array([0.5, -np.inf, 0, -np.inf])
    text = "(float[1, 8] x) => (float[1, 4] y) { logits = Gemm(x, weights, bias) y = Softmax(logits) }"
    inputs = random.uniform(-1, 1, size=(32, 8)).astype(np.float32)
    outputs = qboard.outputs(save(qboard, text, weights=weights, bias=bias), inputs).reshape(32, 4)
    assert outputs == pytest.approx(softmax(inputs @ weights + bias, 1), abs=0.01)
    assert not outputs[:, 1::2].any()
