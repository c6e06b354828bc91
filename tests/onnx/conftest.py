"""Runs the qboard program, which the QBOARD environment variable names, on ONNX files."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest

ROOT = Path(__file__).resolve().parents[2]


class Refused(Exception):
    """The program ended with status 2."""


class Qboard:
    def __init__(self, folder):
        self.folder = folder
        self.runs = 0

    def call(self, *arguments):
        program = os.environ.get("QBOARD", ROOT / "build" / "qboard")
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
        if done.returncode == 2:
            raise Refused(done.stderr)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def save(self, model):
        if not isinstance(model, onnx.ModelProto):
            return model
        onnx.save(model, self.folder / "model.onnx")
        return self.folder / "model.onnx"

    def report(self, model, *options):
        return json.loads(self.call("run", self.save(model), "--timing-only", "--json", *options))

    def run(self, model, inputs, *options, quant="float32"):
        """The model's outputs for arrays by name."""
        self.runs += 1
        out = self.folder / f"out{self.runs}"
        for number, (name, array) in enumerate(inputs.items()):
            np.save(self.folder / f"input{number}.npy", array)
            options += ("--input", f"{name}={self.folder}/input{number}.npy")
        self.call("run", self.save(model), "--quant", quant, "--out", out, "-j", 1, *options)
        further = len(list(out.glob("outputs.*.npy")))
        return [np.load(out / "outputs.npy")] + [np.load(out / f"outputs.{k + 1}.npy") for k in range(further)]


@pytest.fixture
def qboard(tmp_path):
    return Qboard(tmp_path)


@pytest.fixture
def networks():
    folder = ROOT.parent / "shared" / "data" / "networks"
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder
