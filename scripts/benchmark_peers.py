"""The other side of the benchmark: the same networks for onnxruntime, and the same layers for SCALE-Sim."""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import yaml
from safetensors.numpy import load_file

SCALESIM_TOPOLOGY = """Layer,H,W,Fh,Fw,Channels,Filters,Stride,
wide,30,30,3,3,64,64,1,
deep,9,9,3,3,128,128,1,
pointwise,14,14,1,1,256,128,1,
"""
SCALESIM_CONFIG = {
    "general": "run_name=benchmark",
    "architecture_presets": "ArrayHeight=32 ArrayWidth=32 Dataflow=ws Bandwidth=10 MemoryBanks=1"
    " IfmapSramSzkB=128 FilterSramSzkB=128 OfmapSramSzkB=64 IfmapOffset=0 FilterOffset=10000000 OfmapOffset=20000000"
    " ReadRequestBuffer=32 WriteRequestBuffer=32",
    "layout": "IfmapCustomLayout=False IfmapSRAMBankBandwidth=10 IfmapSRAMBankNum=10 IfmapSRAMBankPort=2"
    " FilterCustomLayout=False FilterSRAMBankBandwidth=10 FilterSRAMBankNum=10 FilterSRAMBankPort=2",
    "sparsity": "SparsitySupport=false",
    "run_presets": "InterfaceBandwidth=CALC UseRamulatorTrace=False",
}


class OnnxWriter:
    """Turns what `qboard import` writes for a preset into ONNX, with a batch of one."""

    def __init__(self, path: Path) -> None:
        self.network = yaml.safe_load(path.read_text())
        self.weights = load_file(path.parent / self.network["weights"])
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, value: object, kind: type = np.float32) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(np.asarray(value, kind), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(operator, inputs, [name]))
        self.nodes[-1].attribute.extend(onnx.helper.make_attribute(*item) for item in attributes.items())
        return name

    def layer(self, layer: dict[str, Any], inputs: list[str]) -> str:
        weight, bias = (self.weights.get(f"{layer['name']}.{part}") for part in ("weight", "bias"))
        window = {
            "kernel_shape": layer.get("kernel"),
            "strides": layer.get("stride", [1, 1]),
            "pads": [layer.get("padding", 0)] * 4,
        }
        match layer["type"]:
            case "conv":
                parameters = self.constant(weight), self.constant(bias)
                return self.node("Conv", *inputs, *parameters, group=layer.get("groups", 1), **window)
            case "dense":
                product = self.node("MatMul", *inputs, self.constant(np.transpose(np.asarray(weight))))
                return self.node("Add", product, self.constant(bias))
            case "matmul":
                left, right = inputs
                if layer.get("transpose_right"):
                    right = self.node("Transpose", right, perm=[0, 1, 3, 2])
                product = self.node("MatMul", left, right)
                return self.node("Mul", product, self.constant(layer["scale"])) if "scale" in layer else product
            case "layer_norm":
                parameters = self.constant(weight), self.constant(bias)
                return self.node("LayerNormalization", *inputs, *parameters, epsilon=layer["epsilon"])
            case "maxpool":
                return self.node("MaxPool", *inputs, **window)
            case "embedding":
                return self.node("Gather", self.constant(weight), *inputs)
            case "constant":
                return self.constant([weight])
            case "concat":
                return self.node("Concat", *inputs, axis=1)
            case "reshape":
                return self.node("Reshape", *inputs, self.constant([1, *layer["shape"]], np.int64))
            case "transpose":
                return self.node("Transpose", *inputs, perm=[0, *(axis + 1 for axis in layer["order"])])
            case "slice":
                starts = np.array([0, *layer["starts"]])
                bounds = starts, np.add(starts, [1, *layer["shape"]])
                return self.node("Slice", *inputs, *(self.constant(bound, np.int64) for bound in bounds))
            case "global_avgpool":
                return self.node("GlobalAveragePool", *inputs)
            case kind:
                return self.node(kind.capitalize(), *inputs)

    def save(self, path: Path) -> None:
        (source,) = self.network["inputs"]
        last = source["name"]
        tensors = {last: last}
        for layer in self.network["layers"]:
            last = self.layer(layer, [tensors[name] for name in layer["inputs"]] if "inputs" in layer else [last])
            if layer.get("activation") == "relu6":
                last = self.node("Clip", last, self.constant(0), self.constant(6))
            elif "activation" in layer:
                last = self.node(layer["activation"].capitalize(), last)
            tensors[layer["name"]] = last
        helper, types = onnx.helper, onnx.TensorProto
        kind = types.INT64 if source.get("indices") else types.FLOAT
        inputs = [helper.make_tensor_value_info(source["name"], kind, [1, *source["shape"]])]
        outputs = [helper.make_tensor_value_info(last, types.FLOAT, None)]
        graph = helper.make_graph(self.nodes, self.network["name"], inputs, outputs, self.constants)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9), path)


def inference_seconds(model: Path, clock: Callable[[], float]) -> float:
    """The fastest float32 inference of one sample on one thread, in a second of them."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    (source,) = session.get_inputs()
    sample = np.random.default_rng(0).random([1, *source.shape[1:]], np.float32)
    feed = {source.name: sample.astype(np.int64) if "int64" in source.type else sample}
    best, end = math.inf, time.monotonic() + 1
    while time.monotonic() < end:
        start = clock()
        session.run(None, feed)
        best = min(best, clock() - start)
    return best


def scalesim_job(folder: Path) -> tuple[Path, Path, list[str | Path]]:
    """A topology and a configuration, which qboard reads too, and the command that runs them in SCALE-Sim."""
    topology, config = folder / "topology.csv", folder / "array.cfg"
    topology.write_text(SCALESIM_TOPOLOGY)
    sections = SCALESIM_CONFIG.items()
    config.write_text("".join("\n".join([f"[{name}]", *keys.split(), ""]) for name, keys in sections))
    # Its own command line always writes traces.
    program = (
        "import sys; from scalesim.scale_sim import scalesim; _, config, topology, out = sys.argv;"
        "scalesim(save_disk_space=True, verbose=False, config=config, topology=topology, layout=topology)"
        ".run_scale(top_path=out)"
    )
    return topology, config, [sys.executable, "-c", program, config, topology, folder / "scalesim"]
