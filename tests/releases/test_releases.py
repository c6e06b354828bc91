"""What users stored with an earlier release still opens, and its plans give the same bits."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from qboard_plot.read.run import read_run
from qboard_plot.read.sweep import read_sweep

VERSIONS = sorted(Path(__file__).parent.glob("version*"))
PLANS = [plan for version in VERSIONS for plan in sorted(version.glob("plans/*.yaml"))]
MISREAD = [plan for version in VERSIONS for plan in sorted(version.glob("misread/*.yaml"))]


def call(program, folder, *arguments, status=0):
    done = subprocess.run([program, *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr + done.stdout
    return done.stdout + done.stderr


@pytest.fixture(params=VERSIONS, ids=lambda version: version.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


@pytest.mark.parametrize("board", ["edge", "tiny"])
@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: f"{plan.parents[1].name}-{plan.stem}")
def test_a_plan_repeats_to_the_bit(program, tmp_path, plan, board):
    folder, name = plan.parents[1], plan.name.split(".")[0]
    network = next(path for path in (folder / f"{name}.yaml", folder / f"{name}.onnx") if path.exists())
    options = ["--quant", plan, "--board", board, "--input", "inputs.npy", "--out", tmp_path, "-j", 1]
    call(program, folder, "run", network, *options)
    outputs, expected = np.load(tmp_path / "outputs.npy"), np.load(plan.with_suffix(".npy"))
    assert outputs.shape == expected.shape
    assert outputs.tobytes() == expected.tobytes()


@pytest.mark.parametrize("plan", MISREAD, ids=lambda plan: f"{plan.parents[1].name}-{plan.stem}")
def test_the_plan_of_a_misread_model_is_refused(program, plan):
    run = ["run", plan.with_suffix(".onnx"), "--input", "inputs.npy", "-j", 1]
    assert "quantize again" in call(program, plan.parents[1], *run, "--quant", plan, status=2)
    call(program, plan.parents[1], *run)


def test_a_baseline_still_checks_the_values_of_each_layer(program, stored):
    call(program, stored, "regress", "suite.yaml")
    baseline = stored / "baselines" / "values.yaml"
    baseline.write_text(baseline.read_text().replace("values: x", "values: y", 1))
    assert "input.quantize" in call(program, stored, "regress", "suite.yaml", status=1)


def test_a_report_is_compared_plotted_and_replaced(program, stored):
    report = json.loads((stored / "run" / "report.json").read_text())
    assert [layer.name for layer in read_run(stored / "run" / "report.json").layers] == [
        layer["name"] for layer in report["layers"]
    ]
    run = [
        "run",
        "cnn.yaml",
        "--quant",
        "plans/cnn.int8.yaml",
        "--input",
        "inputs.npy",
        "--set",
        "board.dram.channels=1",
    ]
    call(program, stored, *run, "--out", "new")
    assert "board.dram.channels" in call(program, stored, "diff", "run", "new", status=1)
    call(program, stored, *run, "--out", "run")
    call(program, stored, "diff", "run", "new")


def test_a_sweep_is_plotted_and_run_again(program, stored):
    assert len(read_sweep(stored / "sweep" / "results.csv").points) == 4
    call(program, stored, "sweep", "sweep.yaml", "--out", "sweep")
    with (stored / "sweep" / "results.csv").open(newline="") as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["ok"] * 4
