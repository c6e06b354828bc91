"""Other people's exported and quantized networks, against onnxruntime."""

import numpy as np
import onnx
import pytest
from peers import check_float_and_int8, check_import_equals_run, run_onnxruntime

EXPORTS = ["cntk_mnist", "qlinear_mnist", "keras2onnx_mlp", "pytorch_ultraface_slim", "tf2onnx_mobilenetv2_035"]


def as_input(path, array):
    graph = onnx.load(path).graph
    stored = {tensor.name for tensor in graph.initializer}
    return {next(value.name for value in graph.input if value.name not in stored): array.astype(np.float32)}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports_match_onnxruntime(qboard, networks, name):
    path = networks / "exporters" / f"{name}.onnx"
    inputs = as_input(path, np.load(path.with_suffix(".input.npy")))
    check_float_and_int8(qboard, path, inputs, run_onnxruntime(path, inputs))
    check_import_equals_run(qboard, path, inputs)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        ("resnet8_cifar10/model_qdq_per_channel.onnx", "resnet8_cifar10"),
        ("resnet8_cifar10/model_qdq_per_tensor.onnx", "resnet8_cifar10"),
        ("exporters/qlinear_mnist.onnx", "cnn_mnist"),
    ],
)
def test_quantized_models_pick_onnxruntimes_class(qboard, networks, model, data):
    samples = np.load(networks / data / "eval_inputs.npy")
    inputs = as_input(networks / model, samples)
    expected = run_onnxruntime(networks / model, inputs)[0]
    output = qboard.run(networks / model, inputs, quant="int8")[0]
    assert np.mean(output.argmax(1) == expected.argmax(1)) >= 0.995
    weighted = [layer for layer in qboard.report(networks / model)["layers"] if layer["macs"]]
    assert weighted
    assert all("int8" in layer["weight_format"] for layer in weighted)
    check_import_equals_run(qboard, networks / model, as_input(networks / model, samples[:4]))
