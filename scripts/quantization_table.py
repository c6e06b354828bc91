#!/usr/bin/env python3
"""Measures each quantization method at each width on trained networks, and rewrites the table in the docs."""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "quantization.md"
START = "<!-- table -->"
END = "<!-- end of table -->"
NETWORKS = {
    "ResNet-8": "resnet8_cifar10",
    "DS-CNN": "dscnn_keywords",
    "MNIST CNN": "cnn_mnist",
}


@dataclass(frozen=True)
class Row:
    method: str
    weights: str
    activations: str
    preset: str = "int8"
    settings: tuple[str, ...] = ()


def rows() -> list[Row]:
    per_tensor = "weights.granularity=tensor"
    by_maximum = "calibration.method=max"
    table = [Row("none", "float32", "float32", "float32")]
    for weight_bits, activation_bits in [(8, 8), (6, 6), (4, 8)]:
        weights, automatic, activations = (
            f"int{weight_bits}",
            f"auto{weight_bits}",
            f"int{activation_bits}",
        )
        table += [
            Row("default (per channel)", weights, activations),
            Row(
                "default, no bias correction",
                weights,
                activations,
                settings=("calibration.bias_correction=none",),
            ),
            Row("max, per channel", weights, activations, settings=(by_maximum,)),
            Row(
                "max, per tensor",
                weights,
                activations,
                settings=(by_maximum, per_tensor),
            ),
            Row("power of two, per tensor", weights, activations, "power_of_two"),
            Row("cosine, per channel", weights, activations, "easyquant"),
            Row("mixture, per channel", automatic, activations, "mixture"),
            Row(
                "mixture, max, per tensor",
                automatic,
                activations,
                "mixture",
                (by_maximum, per_tensor),
            ),
        ]
    table += [Row("default", name, name) for name in ["fp8_e4m3", "fp6_e2m3", "mxint8", "mxfp6"]]
    return [*table, Row("default", "mxfp4", "mxint8")]


def measure(program: Path, folder: Path, row: Row) -> str:
    """One cell: correct predictions, weight bytes and cycles."""
    command = [program, "run", folder / "model.onnx", "--json", "--quant", row.preset]
    command += [
        "--input",
        folder / "eval_inputs.npy",
        "--labels",
        folder / "eval_labels.npy",
    ]
    command += ["--calibration", folder / "calibration_inputs.npy"]
    for setting in [
        f"weights.format={row.weights}",
        f"activations.format={row.activations}",
        *row.settings,
    ]:
        command += ["--set", f"quant.{setting}"]
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr.strip())
    report = json.loads(result.stdout)
    return f"**{report['accuracy']['correct']:,}** / {report['weight_bytes']:,} / {report['cycles']:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", type=Path, default=ROOT.parent / "shared" / "data" / "networks")
    parser.add_argument("--qboard", type=Path, default=ROOT / "build" / "qboard")
    options = parser.parse_args()
    if not options.qboard.is_file():
        parser.error(f"{options.qboard} is missing; build it with scripts/run.sh")

    lines = [
        f"| Weights | Activations | Method | {' | '.join(NETWORKS)} |",
        "|---|---|---|" + "--:|" * len(NETWORKS),
    ]
    for row in rows():
        cells = [measure(options.qboard, options.networks / folder, row) for folder in NETWORKS.values()]
        lines.append(f"| {row.weights} | {row.activations} | {row.method} | {' | '.join(cells)} |")
        print(lines[-1], flush=True)
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(START)
    PAGE.write_text(
        "\n".join([before + START, *lines, END + rest.partition(END)[2]]),
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
