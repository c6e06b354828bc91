"""Runs qboard on sweeps and suites, in a folder of the test's own."""

import csv
import json
import subprocess
import time

import pytest

NETWORK = """\
name: net
input: {shape: [1, 28, 28]}
weights: random
layers:
  - {name: c1, type: conv, filters: 8, kernel: 3, stride: 2, activation: relu}
  - {name: c2, type: conv, filters: 8, kernel: 3}
  - {name: flat, type: flatten}
  - {name: fc, type: dense, outputs: 10}
"""


class Qboard:
    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        # Words that go before the program.
        self.launcher = []

    def write(self, name, content):
        """Anything but text is written as JSON, which is YAML too."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return path

    def start(self, *arguments, **options):
        words = [*self.launcher, self.program, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(words, cwd=self.folder, text=True, **pipes, **options)

    def __call__(self, *arguments, status=0, **options):
        """Standard output, or for status 2 both streams."""
        with self.start(*arguments, **options) as process:
            output, errors = process.communicate()
        assert process.returncode == status, errors + output
        return errors + output if status == 2 else output

    def report(self, *arguments):
        return json.loads(self("run", *arguments, "--json"))

    def rows(self, name):
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def sweep(self, content, *options, out="out", status=0):
        self("sweep", self.write("sweep.yaml", content), "--out", out, *options, status=status)
        return self.rows(f"{out}/results.csv")

    def results(self, out):
        return (self.folder / out / "results.csv").read_bytes()

    def records(self, out="out"):
        """Each piece of work that a sweep does adds a line to its journal."""
        return sum(path.read_bytes().count(b"\n") for path in (self.folder / out / "journal").glob("*.log"))


@pytest.fixture
def qboard(program, tmp_path):
    (tmp_path / "net.yaml").write_text(NETWORK)
    return Qboard(program, tmp_path)


@pytest.fixture
def demo(root):
    """Options that run the demo network on a few labelled images."""
    files = {"input": "images", "labels": "labels", "calibration": "calibration"}
    options = {key: str(root / f"configs/networks/fashion_cnn/{name}.npy") for key, name in files.items()}
    return {"network": "fashion_cnn", "samples": 40, "set": {"quant.calibration.samples": 8}, **options}


@pytest.fixture
def hostile_names(qboard):
    """Writes hostile.yaml, a network with layers of these names."""
    names = ["<script>", "=1+1", 'a,"b"', "x; rm y", "$end\n#9 \\ é"]
    layers = [{"name": name, "type": "dense", "outputs": 8} for name in names]
    qboard.write("hostile.yaml", {"input": {"shape": [8]}, "weights": "random", "layers": layers})
    return names


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait
