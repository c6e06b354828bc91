"""Small models in the styles of common exporters and quantizers, against onnxruntime."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser
from onnxruntime import quantization
from peers import check_float_and_int8, check_import_equals_run, run_onnxruntime

# In ONNX's text syntax. Inputs whose names start with `w` become seeded weights.
MODELS = {
    "channels_last": """(float[N,12,12,3] x, float[8,3,3,3] w1, float[8] w2, float[8,8,1,1] w3, float[8,5] w4)
        => (float[N,5] y) <int64[8] pads = {0,1,1,0,0,1,1,0}, float low = {0}, float high = {6}> {
        p = Pad(x, pads)
        a = Transpose<perm=[0,3,1,2]>(p)
        b = Conv(a, w1)
        c = Transpose<perm=[0,2,3,1]>(b)
        d = Add(c, w2)
        e = Clip(d, low, high)
        f = Transpose<perm=[0,3,1,2]>(e)
        g = Conv(f, w3)
        h = Transpose<perm=[0,2,3,1]>(g)
        i = Add(h, e)
        j = ReduceMean<axes=[1,2], keepdims=0>(i)
        y = MatMul(j, w4) }""",
    "squeeze_and_shuffle": """(float[N,8,9,9] x, float[8,1,3,3] w1, float[8,8,1,1] w2, float[5,16] w3, float[5] w4)
        => (float[N,5] y) <int64[5] groups = {0,2,8,4,4}, int64[4] whole = {0,16,4,4}> {
        a = Conv<group=8, auto_pad="SAME_UPPER", strides=[2,2]>(x, w1)
        b = LeakyRelu(a)
        c = GlobalAveragePool(b)
        d = Conv(c, w2)
        e = Sigmoid(d)
        f = Mul(b, e)
        g = Concat<axis=1>(f, b)
        h = MaxPool<kernel_shape=[2,2]>(g)
        i = Reshape(h, groups)
        j = Transpose<perm=[0,2,1,3,4]>(i)
        k = Reshape(j, whole)
        l = AveragePool<kernel_shape=[4,4]>(k)
        m = Flatten(l)
        y = Gemm<transB=1>(m, w3, w4) }""",
    "u_net": """(float[N,3,10,10] x, float[4,3,3,3] w1, float[4,1,1] w2, float[4,4,4,4] w3, float[4] w4)
        => (float[N,8,10,10] y, float[N,4,5,5] z) <float[4] scales = {1,1,2,2}> {
        a = Conv<pads=[1,1,1,1]>(x, w1)
        b = PRelu(a, w2)
        c = MaxPool<kernel_shape=[3,3], strides=[2,2], ceil_mode=1>(b)
        z = LRN<size=3, alpha=0.1>(c)
        d = ConvTranspose<strides=[2,2], pads=[1,1,1,1]>(z, w3, w4)
        e = Resize<mode="linear">(z, "", scales)
        y = Concat<axis=1>(d, e) }""",
    "audio": """(float[N,1,200] x, float[8,1,9] w1, float[8] w2, float[6,4,3] w3) => (float[N,6,11] y)
        <float[8] variance = {1,2,3,4,1,2,3,4}> {
        a = Conv<strides=[4]>(x, w1)
        b = BatchNormalization(a, variance, w2, w2, variance)
        c = Relu(b)
        d = AveragePool<kernel_shape=[3], strides=[3], pads=[0,1]>(c)
        e, f = Split<axis=1>(d)
        g = Tanh(f)
        h = Mul(e, g)
        i = Conv<dilations=[3], pads=[1,0]>(h, w3)
        y = LogSoftmax<axis=1>(i) }""",
    "encoder": """(int64[N,6] ids, int64[N,6] mask, float[20,16] w1, float[6,16] w2, float[16,48] w3, float[16] w4)
        => (float[N,6,16] y) <int64[5] heads = {0,6,3,2,8}, int64[2] middle = {1,2}, int64[3] joined = {-1,6,16},
        int64[1] first = {0}, float one = {1}, float lowest = {-3.4e38}> {
        a = Gather(w1, ids)
        b = Add(a, w2)
        c = LayerNormalization(b, w4, w4)
        d = MatMul(c, w3)
        e = Reshape(d, heads)
        f = Transpose<perm=[2,0,3,1,4]>(e)
        q5, k5, v5 = Split(f)
        q = Squeeze(q5, first)
        k = Squeeze(k5, first)
        v = Squeeze(v5, first)
        kt = Transpose<perm=[0,1,3,2]>(k)
        scores = MatMul(q, kt)
        m1 = Unsqueeze(mask, middle)
        m2 = Cast<to=1>(m1)
        m3 = Sub(one, m2)
        m4 = Mul(m3, lowest)
        masked = Add(scores, m4)
        p = Softmax(masked)
        g = MatMul(p, v)
        h = Transpose<perm=[0,2,1,3]>(g)
        i = Reshape(h, joined)
        y = Add(i, c) }""",
}


# Narrow codes would ruin each of these, unless the layers at risk are found and kept in floats.
FRAGILE = {
    "masked_maximum": """(float[N,6,8] x, int64[N,6] mask, float[8,8] w1, float[8,4] w2) => (float[N,4] y)
        <int64 zero = {0}, int64[1] last = {2}, float low = {-1e9}> {
        a = Unsqueeze(mask, last)
        b = Equal(a, zero)
        c = MatMul(x, w1)
        d = Where(b, low, c)
        e = ReduceMax<axes=[1], keepdims=0>(d)
        y = MatMul(e, w2) }""",
    "constant_class_mask": """(float[N,8] x, float[8,4] w) => (float[N,4] y) <float[4] hidden = {0,-1e9,0,0}> {
        a = MatMul(x, w)
        b = Add(a, hidden)
        y = Softmax(b) }""",
    "float_class_mask": """(float[N,8] x, float[N,4] allowed, float[8,4] w) => (float[N,4] y)
        <float one = {1}, float low = {-1e9}> {
        a = MatMul(x, w)
        b = Sub(one, allowed)
        c = Mul(b, low)
        d = Add(a, c)
        y = Softmax(d) }""",
    "guarded_root": """(float[N,8] x, float[8,8] w1, float[8,4] w2) => (float[N,4] y) <float zero = {0}> {
        a = MatMul(x, w1)
        b = Greater(a, zero)
        c = Sqrt(a)
        d = Where(b, c, a)
        y = MatMul(d, w2) }""",
    "table": """(float[N,4] columns, float[4,8] w) => (float[N,8] y) <float[4] units = {0.01,1,100,5000}> {
        a = Div(columns, units)
        y = MatMul(a, w) }""",
}


def make(folder, name, samples=8):
    """The model's file, and some inputs for it."""
    model = parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> {name} {(MODELS | FRAGILE)[name]}')
    random = np.random.default_rng(1)
    inputs = {}
    for value in list(model.graph.input):
        shape = [size.dim_value or samples for size in value.type.tensor_type.shape.dim]
        if value.name.startswith("w"):
            weights = random.normal(0, 0.4, shape).astype(np.float32)
            model.graph.initializer.append(numpy_helper.from_array(weights, value.name))
            model.graph.input.remove(value)
        elif value.name == "ids":
            inputs["ids"] = random.integers(0, 20, shape)
        elif value.name in ("mask", "allowed"):
            mask = np.arange(shape[1]) <= random.integers(0, shape[1], (samples, 1))
            inputs[value.name] = mask.astype(np.int64 if value.name == "mask" else np.float32)
        elif value.name == "columns":
            inputs["columns"] = np.float32(random.normal(size=shape) * [0.01, 1, 100, 5000])
        else:
            inputs[value.name] = random.normal(size=shape).astype(np.float32)
    onnx.save(model, folder / f"{name}.onnx")
    return folder / f"{name}.onnx", inputs


@pytest.mark.parametrize("name", MODELS | FRAGILE)
def test_float_models(qboard, tmp_path, name):
    path, inputs = make(tmp_path, name)
    check_float_and_int8(qboard, path, inputs, run_onnxruntime(path, inputs))
    check_import_equals_run(qboard, path, inputs)


def test_transposes_of_a_channels_last_model_cancel(qboard, tmp_path):
    types = [layer["type"] for layer in qboard.report(make(tmp_path, "channels_last")[0])["layers"]]
    assert types.count("transpose") == 1
    assert types.count("add") == 1


class Samples(quantization.CalibrationDataReader):
    def __init__(self, inputs):
        self.batches = iter([inputs])

    def get_next(self):
        return next(self.batches, None)


QUANTIZERS = {
    "qdq": {"per_channel": True},
    "qdq_unsigned": {"activation_type": quantization.QuantType.QUInt8, "weight_type": quantization.QuantType.QUInt8},
    "qdq_int4": {"weight_type": quantization.QuantType.QInt4, "op_types_to_quantize": ["Conv", "Gemm", "MatMul"]},
    "qlinear": {
        "quant_format": quantization.QuantFormat.QOperator,
        "activation_type": quantization.QuantType.QUInt8,
        "weight_type": quantization.QuantType.QUInt8,
        "per_channel": True,
    },
}


@pytest.mark.parametrize("quantizer", QUANTIZERS)
@pytest.mark.parametrize("name", MODELS)
def test_models_quantized_by_onnxruntime(qboard, tmp_path, name, quantizer):
    path, inputs = make(tmp_path, name)
    quantized = tmp_path / "quantized.onnx"
    quantization.quantize_static(path, quantized, Samples(inputs), **QUANTIZERS[quantizer])
    outputs = qboard.run(quantized, inputs, quant="int8")
    for output, wanted in zip(outputs, run_onnxruntime(quantized, inputs), strict=True):
        # A tie may fall the other way, since onnxruntime rescales in binary32.
        assert np.mean(np.isclose(output, wanted, rtol=1e-4, atol=1e-5)) >= 0.9
        assert np.abs(output - wanted).max() <= 0.03 * np.abs(wanted).max()
    check_import_equals_run(qboard, quantized, inputs)
