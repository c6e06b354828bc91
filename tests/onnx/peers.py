"""What results are compared with, and how."""

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper


def with_unsigned_weights(model):
    """The same model in codes whose kernels do not saturate on x86 CPUs without VNNI."""
    nodes = [node for node in model.graph.node if node.op_type in ("QLinearConv", "QLinearMatMul")]
    weights_and_zero_points = {node.input[index] for node in nodes for index in (3, 5)}
    for tensor in model.graph.initializer:
        if tensor.name in weights_and_zero_points and tensor.data_type == onnx.TensorProto.INT8:
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).view(np.uint8) ^ 128, tensor.name))
    return model


def run_onnxruntime(path, inputs):
    """Without optimizations, some of whose int8 kernels saturate."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(with_unsigned_weights(onnx.load(path)).SerializeToString(), options)
    samples = len(next(iter(inputs.values())))
    results = [session.run(None, {name: array[i : i + 1] for name, array in inputs.items()}) for i in range(samples)]
    return [np.concatenate(outputs) for outputs in zip(*results, strict=True)]


def cosine(a, b):
    a, b = a.ravel().astype(np.float64), b.ravel().astype(np.float64)
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def check_float_and_int8(qboard, path, inputs, expected):
    for output, wanted in zip(qboard.run(path, inputs), expected, strict=True):
        assert output.shape == wanted.shape
        assert np.abs(output - wanted).max() <= 1e-3 * np.abs(wanted).max()
    for output, wanted in zip(qboard.run(path, inputs, quant="int8"), expected, strict=True):
        assert cosine(output, wanted) >= 0.98


def check_import_equals_run(qboard, path, inputs):
    """To the bit and the cycle. The inputs' sizes must be the model's own."""
    imported = qboard.folder / "imported.yaml"
    qboard.call("import", path, "-o", imported)
    assert qboard.report(imported)["layers"] == qboard.report(path)["layers"]
    outputs = [qboard.run(network, inputs, quant="int8") for network in (imported, path)]
    for first, second in zip(*outputs, strict=True):
        assert first.tobytes() == second.tobytes()
