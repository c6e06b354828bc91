"""Values that lie exactly between two codes go to the even one, whatever the ratio of the scales."""

from fractions import Fraction

import numpy as np
import pytest
from onnx import parser
from peers import run_onnxruntime

CODES = np.arange(-128, 128, dtype=np.float32)

NETWORK = """input: {shape: [4]}
layers: [{name: q, type: convert, fixed_output: {format: int8, step: 3, rounding: half_even}}]
"""
RELEASED_PLAN = """# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: n, structure: x3994a84e02f5de09, weights: xcbf29ce484222325}
checksum: xca044319ec0d3b24
settings:
  weights: {format: int8, granularity: channel}
  activations: {format: int8, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
  calibration:
    method: least_error
    samples: auto
    clip_outlying_inputs: true
    bias_correction: auto
    selection_rule: least_error
    policy: least_error
    combine: median
    rounds: 2
    measured_samples: auto
  layers: {}
layers: {input: {format: float32}, q: {format: int8, step: 3.0}, q.dequantize: {format: float32}}
"""


def model_of(shapes, body, scales, constants=""):
    """`body` takes each input `a` from `a_codes`, which has the scale `scales["a"]`, and gives `result`."""
    scalars = [f"float {name}_scale = {{{scale}}}" for name, scale in scales.items()]
    rounding = "{1} = QuantizeLinear({0}, {2}_scale, zero)\n{3} = DequantizeLinear({1}, {2}_scale, zero)\n"
    inputs = ", ".join(f"float{list(shape)} {name}" for name, shape in shapes.items() if name != "y")
    return parser.parse_model(f"""<ir_version: 8, opset_import: ["": 17]>
        model ({inputs}) => (float{list(shapes["y"])} y) <int8 zero = {{0}}, {", ".join(scalars)}{constants}> {{
        {"".join(rounding.format(name, name + "_q", name, name + "_codes") for name in shapes if name != "y")}
        {body}
        {rounding.format("result", "y_q", "y", "y")} }}""")


def exactly(values, scale):
    """Python rounds a fraction's ties to even."""
    codes = [round(Fraction(float(value)) / Fraction(scale)) for value in values.ravel()]
    return np.clip(codes, -128, 127).astype(np.float32).reshape(values.shape) * np.float32(scale)


@pytest.mark.parametrize("scale", [3, 7, 0.1, 0.3, 1 / 255])
def test_quantize_linear_on_ties_and_beside_them(qboard, scale):
    ties = (CODES + np.float32(0.5)) * np.float32(scale)
    x = np.concatenate([ties, np.nextafter(ties, np.float32(0)), np.nextafter(ties, 2 * ties)])[None]
    model = parser.parse_model(f"""<ir_version: 8, opset_import: ["": 17]>
        model (float[1, 768] x) => (float[1, 768] y) <int8 zero = {{0}}, float scale = {{{scale}}}> {{
        q = QuantizeLinear(x, scale, zero)
        y = DequantizeLinear(q, scale, zero) }}""")
    (expected,) = run_onnxruntime(qboard.save(model), {"x": x})
    # A multiplier has 31 bits, which cannot settle a quotient that lies nearer than that to a tie of binary32 itself.
    quotients = x.astype(np.float64) / np.float32(scale)
    is_settled = quotients.astype(np.float32) == (quotients * (1 + 2**-30)).astype(np.float32)
    assert is_settled[quotients % 1 == 0.5].all() and is_settled.mean() > 0.95
    for quant in "int8", "float32":
        (y,) = qboard.run(model, {"x": x}, quant=quant)
        np.testing.assert_array_equal(np.rint(y / scale)[is_settled], np.rint(expected / scale)[is_settled])


def test_a_released_plan_keeps_its_outward_ties(qboard):
    network, plan = qboard.folder / "n.yaml", qboard.folder / "plan.yaml"
    network.write_text(NETWORK)
    plan.write_text(RELEASED_PLAN)
    inputs = {"input": np.float32([[1.5, 7.5, 13.5, -1.5]])}
    assert qboard.run(network, inputs, quant=plan)[0].tolist() == [[3, 9, 15, -3]]
    assert qboard.run(network, inputs, quant="int8")[0].tolist() == [[0, 6, 12, 0]]


def test_an_average_pool(qboard):
    a = np.random.default_rng(0).integers(-128, 128, (1, 40, 4, 6)).astype(np.float32)
    body = "result = AveragePool<kernel_shape=[2, 3], strides=[2, 3]>(a_codes)"
    (y,) = qboard.run(model_of({"a": a.shape, "y": (1, 40, 2, 2)}, body, {"a": 1, "y": 1}), {"a": a}, quant="int8")
    sums = a.reshape(1, 40, 2, 2, 2, 3).sum(axis=(3, 5))
    assert np.sum(sums % 6 == 3) > 10
    np.testing.assert_array_equal(6 * y, exactly(sums, 6))


@pytest.mark.parametrize(("operator", "function"), [("Add", np.add), ("Sub", np.subtract), ("Mul", np.multiply)])
@pytest.mark.parametrize("scales", [(1, 2, 6), (5, 3, 14), (9, 11, 10)])
def test_every_pair_of_codes(qboard, operator, function, scales):
    a, b = (grid.reshape(1, -1) * scale for grid, scale in zip(np.meshgrid(CODES, CODES), scales, strict=False))
    shapes = dict.fromkeys("aby", a.shape)
    model = model_of(shapes, f"result = {operator}(a_codes, b_codes)", dict(zip("aby", scales, strict=True)))
    (y,) = qboard.run(model, {"a": a, "b": b}, quant="int8")
    # These small whole numbers divide in binary64 with no error that could make or break a tie.
    codes = np.clip(np.rint(function(a.astype(np.float64), b) / scales[2]), -128, 127)
    np.testing.assert_array_equal(y, codes * scales[2])


def test_a_product_and_its_clip(qboard):
    a = CODES.reshape(1, 256, 1)
    constants = ", int8[1, 2] w = {3, -5}, float one = {1}, float low = {-55}, float high = {125}"
    body = "weights = DequantizeLinear(w, one, zero)\nsums = MatMul(a_codes, weights)\nresult = Clip(sums, low, high)"
    model = model_of({"a": a.shape, "y": (1, 256, 2)}, body, {"a": 1, "y": 10}, constants)
    (y,) = qboard.run(model, {"a": a}, quant="int8")
    np.testing.assert_array_equal(y, exactly(np.clip(a * np.float32([3, -5]), -55, 125), 10))


def test_convert_to_an_ocp_format(qboard):
    # Halfway between E2M1's levels 0, 1, 2, 3, 4, 6, 8 and 12.
    np.save(qboard.folder / "x.npy", 3 * np.float32([0.5, 1.5, 2.5, 3.5, 5, 7, 10]))
    qboard.call("convert", qboard.folder / "x.npy", "--format", "fp4_e2m1", "--step", 3, "--out", qboard.folder / "out")
    assert np.load(qboard.folder / "out" / "bits.npy").tolist() == [0, 2, 2, 4, 4, 6, 6]
