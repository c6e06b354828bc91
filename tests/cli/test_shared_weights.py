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


USES = {
    "transposed": "t# = Transpose(w) s# = MatMul(h#, t#)",
    "cast": "t# = Cast<to = 1>(half) s# = Gemm<transB = 1>(h#, t#)",
    "dequantized": "t# = DequantizeLinear(codes, step) s# = MatMul(h#, t#)",
}


def unrolled(qboard, use, steps):
    """A recurrence of 32 x 32 weights, each of whose steps is `use`."""
    body = " ".join(f"{use.replace('#', str(step))} h{step + 1} = Tanh(s{step})" for step in range(steps))
    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["": 17]> m (float[1, 32] h0) => (float[1, 32] h{steps}) {{ {body} }}'
    )
    weights = np.random.default_rng(0).normal(size=(32, 32)) / 6
    tensors = {
        "w": np.float32(weights),
        "half": np.float16(weights),
        "codes": np.int8(weights * 100),
        "step": np.array(0.01, np.float32),
    }
    model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in tensors.items())
    onnx.save(model, qboard.folder / "model.onnx")
    return "model.onnx"


@pytest.mark.parametrize("use", USES)
def test_weights_stay_shared_through_a_node_for_each_use_and_through_import(qboard, use):
    model = unrolled(qboard, USES[use], 5)
    qboard("import", model, "-o", "net.yaml")
    for network in (model, "net.yaml"):
        assert qboard.report(network)["weight_bytes"] == 32 * 32
    inputs = np.float32(np.random.default_rng(1).normal(size=(4, 32)))
    assert np.array_equal(qboard.outputs(model, inputs), qboard.outputs("net.yaml", inputs))


def test_layers_of_a_network_file_name_one_tensor(qboard):
    weights = np.float32(np.random.default_rng(0).integers(-2, 3, size=(8, 8)))
    layers = (f"name: {name}, type: dense, outputs: 8, bias: false, weight_name: x.weight" for name in "abc")
    network = qboard.network([8], *layers, weight=weights)
    assert qboard.report(network)["weight_bytes"] == 64
    outputs = qboard.outputs(network, np.eye(8, dtype=np.float32), "--quant", "float32")
    assert np.array_equal(outputs, (weights @ weights @ weights).T)

    network = qboard.network([8], *(f"type: dense, outputs: {outputs}, weight_name: w" for outputs in (8, 4)))
    assert "it needs tensor 'w' as [4, 8], and an earlier layer has it as [8, 8]" in qboard.refusal("run", network)
