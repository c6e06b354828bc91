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


@pytest.mark.parametrize("channels", [2, 3])
def test_shared_weights_are_stored_loaded_and_read_once(qboard, channels):
    def report(steps, *settings):
        network = qboard.network([256], *["type: dense, outputs: 256, weight_name: w, activation: relu"] * steps)
        settings = ["quant.io=codes", f"board.dma.channels={channels}", "board.flash.size_kib=127", *settings]
        return qboard.report(network, "--board", "mcu", settings=settings)

    # The flash has no room for a second copy of the 64 KiB, and gives one byte a cycle.
    once, often = report(1), report(8)
    assert often["weight_bytes"] == often["limit_cycles"] == 256 * 256
    assert often["load_cycles"] < 1.1 * once["load_cycles"]
    assert often["flash_read_bytes"] == 256 * 256 + 8 * (once["flash_read_bytes"] - 256 * 256)
    assert report(8, "board.mapper.keep_weights=true", "board.scratchpad.size_kib=127")["flash_read_bytes"] == 0


def test_a_constant_that_many_nodes_read_is_stored_once(qboard):
    model = unrolled(qboard, "r# = Transpose(h#) p# = MatMul(w, r#) s# = Transpose(p#)", 8)
    flash = qboard.report(model, "--board", "mcu", settings=["quant.activations.widen_sensitive=false"])
    parameters = 8 * 1100  # Each step has a table of 513 entries of 16 bits, and a multiplier.
    assert flash["flash_read_bytes"] < 2 * 32 * 32 + parameters
