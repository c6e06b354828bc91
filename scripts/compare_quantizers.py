#!/usr/bin/env python3
"""Sets the default scheme beside onnxruntime's best static quantization, and rewrites that table in the docs."""

import argparse
import importlib
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnxruntime import quantization
from quantization_table import NETWORKS, ROOT, Network, add_common_options, run_labelled, write_table

CLASSIFIERS = {
    "EfficientNet-B0": "efficientnet_b0.ra_in1k",
    "MobileNetV3-Small": "mobilenetv3_small_100.lamb_in1k",
    "MobileNetV2": "mobilenetv2_100.ra_in1k",
    "ResNet-18": "resnet18.a1_in1k",
}
PARTS = ["zero_points=false", "round_once=false", "granularity=tensor", "precise_outputs=false"]
# Min-max is the 100th percentile.
PERCENTILES = [100, 99.999, 99.99, 99.9]


def classifier(name: str, folder: Path) -> Network:
    """One of timm's models, on the photographs in `folder`. It is exported there unless it already is."""
    model = folder / f"{name}.onnx"
    if not model.is_file():
        timm, torch = map(importlib.import_module, ["timm", "torch"])
        trained = timm.create_model(name, pretrained=True).eval()
        torch.onnx.export(trained, torch.zeros(1, 3, 224, 224), model, dynamo=False, opset_version=17)
    return Network(model, folder / "images.npy", folder / "labels.npy", folder / "calibration.npy")


def feeds(model: Path, samples: Path) -> Iterator[dict[str, Any]]:
    name = onnxruntime.InferenceSession(model).get_inputs()[0].name
    return ({name: sample[None].astype(np.float32)} for sample in np.load(samples))


def correct_in_onnxruntime(model: Path, network: Network) -> int:
    session = onnxruntime.InferenceSession(model)
    classes = [session.run(None, feed)[0].argmax() for feed in feeds(model, network.inputs)]
    return int(np.sum(np.load(network.labels) == classes))


class Reader:
    def __init__(self, network: Network) -> None:
        self.feeds = feeds(network.model, network.calibration)

    def get_next(self) -> dict[str, Any] | None:
        return next(self.feeds, None)


def best_of_onnxruntime(network: Network) -> str:
    """QDQ with a step for each weight channel and zero points, with ranges cut at whichever percentile scores best."""
    scores = {}
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "source.onnx"), Path(folder, "result.onnx")
        model = onnx.load(network.model)
        # Steps by channel need opset 13.
        if model.opset_import[0].version < 13:
            model.ir_version = 7
            model = onnx.version_converter.convert_version(model, 13)
        onnx.save(model, source)
        quantization.quant_pre_process(source, source, skip_symbolic_shape=True)
        for percentile in PERCENTILES:
            quantization.quantize_static(
                source,
                result,
                Reader(network),
                per_channel=True,
                activation_type=quantization.QuantType.QUInt8,
                calibrate_method=quantization.CalibrationMethod["MinMax" if percentile == 100 else "Percentile"],
                extra_options={"CalibPercentile": percentile},
            )
            scores[percentile] = correct_in_onnxruntime(result, network)
    best = max(scores, key=scores.__getitem__)
    return f"{scores[best]:,} ({best}%)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", type=Path, help="a folder with images.npy, labels.npy and calibration.npy")
    add_common_options(parser)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    networks = {title: classifier(name, options.photographs) for title, name in CLASSIFIERS.items()}
    networks |= {title: Network.in_folder(options.networks / NETWORKS[title]) for title in ["ResNet-8", "DS-CNN"]}

    def correct(network: Network, *parts: str) -> str:
        report = run_labelled(options.qboard, network, "int8", [f"activations.{part}" for part in parts])
        return f"{report['accuracy']['correct']:,}"

    header = ["Network", "Samples", "float32", "Default", f"onnxruntime {onnxruntime.__version__}"]
    header += [f"`{part.replace('=', ': ')}`" for part in PARTS] + ["All four"]
    rows = []
    for title, network in networks.items():
        row = [title, f"{len(np.load(network.labels)):,}", f"{correct_in_onnxruntime(network.model, network):,}"]
        row += [f"**{correct(network)}**", best_of_onnxruntime(network)]
        rows.append([*row, *(correct(network, part) for part in PARTS), correct(network, *PARTS)])
        print(*rows[-1], sep=" | ", flush=True)
    write_table(ROOT / "docs" / "accuracy.md", "comparison", header, 1, rows)


if __name__ == "__main__":
    main()
