"""What results are compared with, and how."""

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper, parser


def model_of(text, opset=18):
    """From ONNX's text syntax. Inputs whose names start with `w` become seeded weights."""
    model = parser.parse_model(f'<ir_version: 9, opset_import: ["" : {opset}]> model {text}')
    random = np.random.default_rng(1)
    for value in [value for value in model.graph.input if value.name.startswith("w")]:
        weights = random.normal(0, 0.4, [size.dim_value for size in value.type.tensor_type.shape.dim])
        model.graph.initializer.append(numpy_helper.from_array(np.float32(weights), value.name))
        model.graph.input.remove(value)
    return model


def normal(*shape):
    return np.float32(np.random.default_rng(2).normal(size=shape))


def check_whole(qboard, model, inputs, *options, quant="float32", tolerance=1e-5):
    """Against onnxruntime on the whole of each file. Axes of size 1 do not count."""
    outputs = qboard.run(model, inputs, *options, quant=quant)
    for output, wanted in zip(outputs, run_whole(model, inputs), strict=True):
        assert np.squeeze(output).shape == np.squeeze(wanted).shape
        largest = np.abs(wanted[np.isfinite(wanted)].astype(np.float64)).max(initial=0)
        np.testing.assert_allclose(np.squeeze(output), np.squeeze(wanted), rtol=0, atol=tolerance * largest)


def with_unsigned_weights(model):
    """The same model in codes whose kernels do not saturate on x86 CPUs without VNNI."""
    nodes = [node for node in model.graph.node if node.op_type in ("QLinearConv", "QLinearMatMul")]
    weights_and_zero_points = {node.input[index] for node in nodes for index in (3, 5)}
    for tensor in model.graph.initializer:
        if tensor.name in weights_and_zero_points and tensor.data_type == onnx.TensorProto.INT8:
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).view(np.uint8) ^ 128, tensor.name))
    return model


def session_of(model):
    """Without optimizations, some of whose int8 kernels saturate."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def run_whole(model, inputs):
    return session_of(model).run(None, inputs)


def run_onnxruntime(path, inputs):
    """One sample at a time."""
    session = session_of(with_unsigned_weights(onnx.load(path)))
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
