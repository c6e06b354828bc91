#!/usr/bin/env python3
"""Compares qboard with published cycle counts, and writes the tables of docs/validation.md."""

import argparse
import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SKIPPED = 77
PEERS = {"mNPUsim": "mnpusim", "Timeloop": "timeloop", "MAESTRO": "maestro", "SCALE-Sim 3": "scalesim3"}

Row = dict[str, int]


@dataclass(frozen=True)
class Case:
    """One published layer."""

    input_shape: list[int]
    layer: dict[str, Any]
    published: int
    batch: int = 1

    def title(self) -> str:
        if self.layer["type"] == "dense":
            return "GEMM {}x{}x{}".format(*self.input_shape, self.layer["outputs"])
        channels, height, width = self.input_shape
        return f"{height}x{width}x{channels} to " + "{filters}, kernel {kernel}, stride {stride}".format(**self.layer)


@dataclass(frozen=True)
class Result:
    """A line of the summary, and the table behind it."""

    name: str
    title: str
    count: int
    error: float
    target: float | None
    table: str

    def is_missed(self) -> bool:
        return self.target is not None and self.error > self.target


class Runner:
    """Runs qboard on one-layer networks."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def layer(self, network: str, *options: str) -> dict[str, Any]:
        command = [str(self.program), "run", network, "--timing-only", "--json", *options]
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        layers: list[dict[str, Any]] = report["layers"]
        return next(layer for layer in layers if layer["macs"] > 0)

    def cycles(self, case: Case, board: str, settings: Iterable[str] = ()) -> int:
        network = {"name": "layer", "input": {"shape": case.input_shape}, "layers": [{**case.layer, "bias": False}]}
        options = ["--board", board, "--batch", str(case.batch), *(f"--set=board.{entry}" for entry in settings)]
        # The published layers read and write 8-bit codes.
        options.append("--set=quant.io=codes")
        return int(self.layer(self.write("layer.yaml", json.dumps(network)), *options)["cycles"])


def read_rows(path: Path) -> list[Row]:
    with path.open() as file:
        return [{key: int(cell) for key, cell in row.items()} for row in csv.DictReader(file)]


def dense(m: int, k: int, n: int, published: int, tile: Sequence[int] = ()) -> Case:
    pin = {"tile": dict(zip(("rows", "in_channels", "out_channels"), tile, strict=True))} if tile else {}
    return Case([m, k], {"type": "dense", "outputs": n, **pin}, published)


def conv(row: Row, height: int, width: int, published: int) -> Case:
    layer: dict[str, Any] = {"type": "conv", "filters": row["out_c"], "kernel": row["kernel"], "stride": row["stride"]}
    layer["padding"] = row["kernel"] // 2
    if "tile_p" in row:
        columns = {"rows": "tile_p", "cols": "tile_q", "in_channels": "tile_in_c", "out_channels": "tile_out_c"}
        layer["tile"] = {key: row[column] for key, column in columns.items()}
    return Case([row["in_c"], height, width], layer, published, row.get("batch", 1))


def firesim_cases(data: Path) -> list[Case]:
    def case_of(row: Row) -> Case:
        if row["is_gemm"]:
            tile = row["tile_p"], row["tile_in_c"], row["tile_out_c"]
            return dense(row["out_p"], row["in_c"], row["out_c"], row["cycles_median"], tile)
        return conv(row, row["out_p"] * row["stride"], row["out_q"] * row["stride"], row["cycles_median"])

    return [case_of(row) for row in read_rows(data / "hardware/gemmini16_firesim.csv")]


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def mean_error(errors: Iterable[float]) -> float:
    return statistics.fmean(map(abs, errors))


def compare(
    runner: Runner, board: str, kind: str, cases: Sequence[Case], target: float | None, peers: Sequence[Row] = ()
) -> Result:
    cycles = [runner.cycles(case, board) for case in cases]
    errors = {"Error": [ours / case.published - 1 for ours, case in zip(cycles, cases, strict=True)]}
    for name, column in PEERS.items() if peers else ():
        errors[name] = [row[f"{column}_cycles"] / row["cycles"] - 1 for row in peers]
    rows = [
        [case.title(), f"{case.published:,}", f"{ours:,}", *(f"{error:+.1%}" for error in line)]
        for case, ours, *line in zip(cases, cycles, *errors.values(), strict=True)
    ]
    rows.append(["Mean magnitude", "", "", *(f"{mean_error(column):.1%}" for column in errors.values())])
    table = markdown(["Layer", "Published", "qboard", *errors], rows)
    return Result(f"{board} {kind}", f"`{board}` {kind}", len(cases), mean_error(errors["Error"]), target, table)


def compare_scalesim(runner: Runner, data: Path) -> Result:
    with (data / "scalesim/compute_cycles.csv").open() as file:
        runs = list(csv.DictReader(file))
    errors: dict[str, list[list[float]]] = {}
    for run in runs:
        board = runner.write(
            "board.cfg",
            "[architecture_presets]\nArrayHeight: {rows}\nArrayWidth: {cols}\nDataflow: {dataflow}\n".format(**run)
            + "".join(f"{operand}SramSzkB: 1024\n" for operand in ("Ifmap", "Filter", "Ofmap"))
            + "[run_presets]\nInterfaceBandwidth: CALC\n",
        )
        layer = runner.layer(
            runner.write("gemm.csv", "Layer,M,N,K,\ngemm,{m},{n},{k},\n".format(**run)), "--board", board
        )
        errors.setdefault(run["dataflow"], []).append(
            [
                layer["compute_cycles"] / (int(run["compute_cycles"]) + 1) - 1,
                layer["array_reads"]["input"] / int(run["ifmap_sram_reads"]) - 1,
                layer["array_reads"]["weights"] / int(run["filter_sram_reads"]) - 1,
            ]
        )
    table = markdown(
        ["Dataflow", "Runs", "Equal cycles", "Equal input reads", "Equal weight reads"],
        (
            [name, len(lines), *(column.count(0) for column in zip(*lines, strict=True))]
            for name, lines in errors.items()
        ),
    )
    error = mean_error(error for lines in errors.values() for line in lines for error in line)
    return Result("scalesim", "SCALE-Sim cycles and reads", len(runs), error, 0, table)


def compare_all(runner: Runner, data: Path) -> list[Result]:
    def load(name: str, case_of: Callable[[Row], Case]) -> tuple[list[Case], list[Row]]:
        rows = read_rows(data / "hardware" / f"{name}.csv")
        return [case_of(row) for row in rows], rows

    def gemm_of(row: Row) -> Case:
        tile = [row[key] for key in ("tile_m", "tile_k", "tile_n") if key in row]
        return dense(row["m"], row["k"], row["n"], row["cycles"], tile)

    def conv_of(row: Row) -> Case:
        return conv(row, row["in_h"], row["in_w"], row["cycles"])

    tpu_gemms, gemm_peers = load("tpuv3_gemm", gemm_of)
    tpu_convs, conv_peers = load("tpuv3_conv", conv_of)
    return [
        compare_scalesim(runner, data),
        compare(runner, "gemmini16", "layers", firesim_cases(data), 0.12),
        compare(runner, "gemmini8", "GEMMs", load("gemmini8_gemm", gemm_of)[0], 0.02),
        compare(runner, "gemmini8", "convolutions", load("gemmini8_conv", conv_of)[0], 0.06),
        compare(runner, "tpuv3", "GEMMs", tpu_gemms, 0.10, gemm_peers),
        compare(runner, "tpuv3", "convolutions", tpu_convs, None, conv_peers),
    ]


def summary_of(results: Sequence[Result]) -> str:
    def verdict(result: Result) -> str:
        return "none" if result.target is None else f"{result.target:.0%}, {'missed' if result.is_missed() else 'met'}"

    rows = ([result.title, result.count, f"{result.error:.1%}", verdict(result)] for result in results)
    return markdown(["Comparison", "Layers", "Mean error", "Target"], rows)


def with_tables(page: str, tables: dict[str, str]) -> str:
    """Replaces what stands between each `<!-- table: NAME -->` and its `<!-- end -->`."""
    pattern = re.compile(r"(<!-- table: (.*?) -->\n).*?(<!-- end -->)", re.DOTALL)
    return pattern.sub(lambda match: f"{match[1]}{tables[match[2]]}\n{match[3]}", page)


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--qboard", type=Path, default=ROOT / "build/qboard", help="the program")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data", help="holds hardware/ and scalesim/")
    return parser


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--check", action="store_true", help="only check the targets; write nothing")
    arguments = parser.parse_args()
    if not (arguments.data / "hardware").is_dir():
        print(f"skipped: the published figures are not in {arguments.data}; give --data", file=sys.stderr)
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        results = compare_all(Runner(arguments.qboard, Path(folder)), arguments.data)
    summary = summary_of(results)
    print(summary)
    if not arguments.check:
        page = ROOT / "docs/validation.md"
        page.write_text(with_tables(page.read_text(), {"summary": summary, **{r.name: r.table for r in results}}))
    return 1 if any(result.is_missed() for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
