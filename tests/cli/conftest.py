"""Runs qboard in a scratch folder, on small networks and arrays."""

import json
import subprocess

import numpy as np
import pytest
from safetensors.numpy import save_file


class Qboard:
    def __init__(self, program, root, folder):
        self.program, self.root, self.folder = program, root, folder
        self.demo = root / "configs" / "networks" / "fashion_cnn"

    def call(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([self.program, *map(str, arguments)], cwd=self.folder, text=True, check=False, **options)

    def __call__(self, *arguments):
        done = self.call(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, *arguments, **options):
        """The one line with which it refuses."""
        done = self.call(*arguments, **options)
        assert done.returncode == 2, done.stderr
        assert done.stderr.count("\n") == 1
        return done.stderr

    def report(self, network, *options, settings=()):
        return json.loads(self("run", network, "--json", *options, *(word for s in settings for word in ("--set", s))))

    def row(self, network, *options, settings=()):
        """The report's row of the layer named x."""
        return next(row for row in self.report(network, *options, settings=settings)["layers"] if row["name"] == "x")

    def network(self, shape, *layers, **weights):
        text = f"input: {{shape: {list(shape)}}}\n"
        if weights:
            save_file({f"x.{key}": np.float32(value) for key, value in weights.items()}, self.folder / "w.safetensors")
        text += f"weights: {'w.safetensors' if weights else 'random'}\nlayers:\n"
        (self.folder / "net.yaml").write_text(text + "".join(f"  - {{{layer}}}\n" for layer in layers))
        return "net.yaml"

    def gemm(self, m, k, n, more=""):
        return self.network([m, k], f"name: x, type: dense, outputs: {n}, bias: false{more}")

    def array(self, name, values):
        np.save(self.folder / name, values)
        return name

    def outputs(self, network, inputs, *options):
        self("run", network, "--input", self.array("x.npy", inputs), "--out", "out", *options)
        return np.load(self.folder / "out" / "outputs.npy")


@pytest.fixture
def qboard(program, root, tmp_path):
    return Qboard(program, root, tmp_path)
