#!/usr/bin/env python3
"""Measures each quantization method at each width on trained networks, and rewrites the table in the docs."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NETWORKS = {
    "ResNet-8": "resnet8_cifar10",
    "DS-CNN": "dscnn_keywords",
    "MNIST CNN": "cnn_mnist",
}


@dataclass(frozen=True)
class Network:
    model: Path
    inputs: Path
    labels: Path
    calibration: Path

    @staticmethod
    def in_folder(folder: Path) -> "Network":
        names = ["model.onnx", "eval_inputs.npy", "eval_labels.npy", "calibration_inputs.npy"]
        return Network(*(folder / name for name in names))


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
            *(
                [Row("default, no error feedback", weights, activations, settings=("weights.rounding=nearest",))]
                if weight_bits < 8
                else []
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


def run_labelled(program: Path, network: Network, preset: str, settings: Iterable[str]) -> dict[str, Any]:
    command = [program, "run", network.model, "--json", "--quant", preset, "--input", network.inputs]
    command += ["--labels", network.labels, "--calibration", network.calibration]
    command += [f"--set=quant.{setting}" for setting in settings]
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr.strip())
    report: dict[str, Any] = json.loads(result.stdout)
    return report


def measure(program: Path, network: Network, row: Row) -> str:
    """One cell: correct predictions, weight bytes and cycles."""
    formats = [f"weights.format={row.weights}", f"activations.format={row.activations}"]
    report = run_labelled(program, network, row.preset, [*formats, *row.settings])
    return f"**{report['accuracy']['correct']:,}** / {report['weight_bytes']:,} / {report['cycles']:,}"


def write_table(page: Path, name: str, header: list[str], text_columns: int, cells: list[list[str]]) -> None:
    """Replaces what lies between the page's two comments of that name."""
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    lines = [f"| {' | '.join(line)} |" for line in [header, *cells]]
    lines.insert(1, "|" + "---|" * text_columns + "--:|" * (len(header) - text_columns))
    before, _, rest = page.read_text(encoding="utf-8").partition(start)
    page.write_text("\n".join([before + start, *lines, end + rest.partition(end)[2]]), encoding="utf-8")


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--networks", type=Path, default=ROOT.parent / "shared" / "data" / "networks")
    parser.add_argument("--qboard", type=Path, default=ROOT / "build" / "qboard")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser)
    options = parser.parse_args()
    if not options.qboard.is_file():
        parser.error(f"{options.qboard} is missing; build it with scripts/run.sh")

    networks = [Network.in_folder(options.networks / folder) for folder in NETWORKS.values()]
    cells = []
    for row in rows():
        cells.append([row.weights, row.activations, row.method])
        cells[-1] += [measure(options.qboard, network, row) for network in networks]
        print(*cells[-1], sep=" | ", flush=True)
    write_table(ROOT / "docs" / "accuracy.md", "table", ["Weights", "Activations", "Method", *NETWORKS], 3, cells)


if __name__ == "__main__":
    main()
