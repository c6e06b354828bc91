"""Weights that several layers read are stored once."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper


@pytest.mark.parametrize("preset", ["int8", "easyquant"])
def test_an_unrolled_recurrence_counts_its_weights_once(qboard, preset):
    random = np.random.default_rng(0)
    weights = numpy_helper.from_array(np.float32(random.normal(size=(32, 32)) / 6), "w")
    nodes = []
    for step in range(6):
        nodes.append(helper.make_node("MatMul", [f"h{step}", "w"], [f"s{step}"]))
        nodes.append(helper.make_node("Tanh", [f"s{step}"], [f"h{step + 1}"]))
    edges = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 32])] for name in ("h0", "h6")]
    graph = helper.make_graph(nodes, "unrolled", *edges, [weights])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, qboard.folder / "model.onnx")
    assert qboard.report("model.onnx", "--quant", preset)["weight_bytes"] == 32 * 32

    inputs = np.float32(random.normal(size=(20, 32)))
    session = onnxruntime.InferenceSession(model.SerializeToString())
    expected = np.concatenate([session.run(None, {"h0": row[None]})[0] for row in inputs])
    errors = qboard.outputs("model.onnx", inputs, "--quant", preset) - expected
    assert np.linalg.norm(errors) < 0.05 * np.linalg.norm(expected)
