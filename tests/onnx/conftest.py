"""Runs qboard on ONNX files."""

import json
import subprocess

import numpy as np
import onnx
import pytest


class Qboard:
    class Refused(Exception):
        """The program ended with status 2."""

    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        self.runs = 0

    def call(self, *arguments):
        done = subprocess.run([self.program, *map(str, arguments)], capture_output=True, text=True, check=False)
        if done.returncode == 2:
            raise self.Refused(done.stderr)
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
def qboard(program, tmp_path):
    return Qboard(program, tmp_path)


@pytest.fixture
def networks(shared):
    return shared / "networks"
