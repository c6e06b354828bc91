#!/usr/bin/env python3
"""Writes small valid files for each fuzz target into FOLDER/TARGET. Needs numpy, onnx and safetensors."""

import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
from safetensors.numpy import save_file

SOURCE = Path(__file__).resolve().parents[2]

SCALESIM_FILES = [
    "Layer name, H, W, Fh, Fw, Channels, Filters, Stride,\nStem,\nc1, 9, 8, 3, 2, 4, 5, 2,\nc_DP,8,8,3,3,4,1,1,#dw\n",
    'Layer\tM\tN\tK\tSparsity\tBatch Size\r\n"g 1"\t3\t5\t16\t2:4\t2\r\n',
    "[architecture_presets]\nArrayHeight: 8\nArrayWidth = 4\nIfmapSramSzkB: 6\nFilterSramSzkB: 6\nOfmapSramSzkB: 2\n"
    "Dataflow: os\nBandwidth: 10\n[sparsity]\nSparsitySupport: false\n[run_presets]\nInterfaceBandwidth: USER\n",
]

# Each body takes x of [N, 2, 4, 4] to y.
ONNX_BODIES = [
    """w = Constant<value = float[2,1,1,2] {1, 2, 3, 4}>()  b = Constant<value = float[2] {1, 2}>()
    c = Conv<group = 2, pads = [0, 1, 0, 1], strides = [1, 2]>(x, w, b)  n = BatchNormalization(c, b, b, b, b)
    t = ConvTranspose<group = 2, strides = [2, 2]>(n, w)  r = Relu(t)
    p = MaxPool<kernel_shape = [2, 2], ceil_mode = 1>(r)  l = LRN<size = 3>(p)  y = GlobalAveragePool(l)""",
    """s = Shape(x)  i = Constant<value = int64[1] {0}>()  rest = Constant<value = int64[2] {-1, 2}>()
    n = Gather(s, i)  to = Concat<axis = 0>(n, rest)  r = Reshape(x, to)  t = Transpose<perm = [0, 2, 1]>(r)
    m = MatMul(t, r)  g = Constant<value = float[2] {1, 2}>()  l = LayerNormalization(m, g, g)  y = Softmax(l)""",
    """p = Constant<value = int64[8] {0, 0, 1, 0, 0, 0, 2, 1}>()  a = Pad<mode = "reflect">(x, p)
    k = Constant<value = float[4] {1, 1, 2, 1.5}>()  b = Resize<mode = "linear">(a, , k)  c, d = Split<axis = 1>(b)
    e = Mul(c, d)  i = Constant<value = int64[1] {1}>()  j = Constant<value = int64[1] {3}>()
    f = Slice(e, i, j, j)  m = ReduceMean<axes = [2]>(f)  y = Sigmoid(m)""",
    """s = Constant<value = float {0.5}>()  z = Constant<value = int8 {1}>()
    q = QuantizeLinear(x, s, z)  d = DequantizeLinear(q, s, z)  p = AveragePool<kernel_shape = [4, 4]>(d)
    f = Flatten(p)  w = Constant<value = int8[2,2] {1, 2, 3, 4}>()  v = DequantizeLinear(w, s, z)
    y = Gemm<transB = 1, alpha = 0.5>(f, v)""",
]


def main() -> None:
    names = ("npy", "safetensors", "yaml", "onnx", "scalesim")
    folders = {name: Path(sys.argv[1]) / name for name in names}
    for folder in folders.values():
        folder.mkdir(parents=True, exist_ok=True)

    for i, dtype in enumerate(("u1", "?", "<i2", "<i8", "<f2", "<f4", "<f8")):
        array = np.arange(6).reshape(2, 3).astype(dtype)
        np.save(folders["npy"] / f"c{i}.npy", array)
        np.save(folders["npy"] / f"f{i}.npy", array.T.astype(array.dtype.newbyteorder()))
        save_file({"w": array, "b": array[0]}, folders["safetensors"] / str(i), {"a": "b"})
    for network in [*SOURCE.glob("configs/networks/*.yaml"), *SOURCE.glob("tests/sim/import/*.yaml")]:
        shutil.copy(network, folders["yaml"])
    for i, text in enumerate(SCALESIM_FILES):
        (folders["scalesim"] / str(i)).write_text(text)
    for i, body in enumerate(ONNX_BODIES):
        text = f'<ir_version: 8, opset_import: ["" : 17]> seed (float[N,2,4,4] x) => (float[] y) {{ {body} }}'
        onnx.save(onnx.parser.parse_model(text), folders["onnx"] / f"{i}.onnx")


if __name__ == "__main__":
    main()
