"""Inputs and outputs that the host hands over as codes."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper


def types(report):
    return [row["type"] for row in report["layers"] if row["cycles"] > 0]


@pytest.mark.parametrize("name", ["int8", "int3", "int11", "Q16.8", "e3m4", "mxint8", "mxfp4"])
def test_the_host_converts_to_the_bits_that_the_board_would(qboard, name):
    layers = ["type: conv, filters: 37, kernel: 3, activation: relu", "type: conv, filters: 35, kernel: 1"]
    network = qboard.network([35, 5, 3], *layers)
    inputs = np.random.default_rng(0).normal(size=(5, 35, 5, 3)).astype(np.float32)
    options = ["--batch", 3, "--set", f"quant.activations.format={name}"]
    options += ["--set", "quant.activations.precise_outputs=false"]
    on_board = qboard.outputs(network, inputs, *options)
    assert np.array_equal(qboard.outputs(network, inputs, *options, "--set", "quant.io=codes"), on_board)
    assert types(qboard.report(network, *options, settings=["quant.io=codes"])) == ["conv", "conv"]


def test_a_plan_keeps_its_codes_at_the_edges(qboard):
    network = qboard.gemm(3, 8, 4)
    inputs = np.random.default_rng(1).normal(size=(4, 3, 8)).astype(np.float32)
    expected = qboard.outputs(network, inputs, "--set", "quant.io=codes")
    qboard("quantize", network, "--calibration", "x.npy", "--set", "quant.io=codes", "-o", "plan.yaml")
    assert np.array_equal(qboard.outputs(network, inputs, "--quant", "plan.yaml"), expected)
    assert types(qboard.report(network, "--quant", "plan.yaml")) == ["dense"]


@pytest.mark.parametrize("kind", [np.int8, np.uint8])
@pytest.mark.parametrize("channels_last", [False, True])
def test_a_model_that_declares_codes_is_handed_them(qboard, kind, channels_last):
    random = np.random.default_rng(2)
    constants = {"sx": np.float32(0.03), "zx": kind(7), "sw": np.float32(0.011), "zw": np.int8(0)}
    constants |= {"sy": np.float32(0.17), "zy": kind(90), "w": random.integers(-127, 128, (4, 3, 3, 3), np.int8)}
    nodes = [
        helper.make_node("Transpose", ["x"], ["first"], perm=[0, 3, 1, 2] if channels_last else [0, 1, 2, 3]),
        helper.make_node("QLinearConv", ["first", "sx", "zx", "w", "sw", "zw", "sy", "zy"], ["codes"]),
        helper.make_node("Transpose", ["codes"], ["y"], perm=[0, 2, 3, 1] if channels_last else [0, 1, 2, 3]),
    ]
    shape = [1, 6, 6, 3] if channels_last else [1, 3, 6, 6]
    element = TensorProto.INT8 if kind is np.int8 else TensorProto.UINT8
    edges = [helper.make_tensor_value_info("x", element, shape)], [helper.make_tensor_value_info("y", element, None)]
    tensors = [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "codes", *edges, tensors)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, qboard.folder / "model.onnx")
    inputs = random.integers(0, 127, shape).astype(kind)
    expected = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": inputs})[0]
    assert np.array_equal(qboard.outputs("model.onnx", inputs), expected)
    assert set(types(qboard.report("model.onnx"))) <= {"conv", "transpose"}
