"""Runs the simulator, which the QBOARD environment variable names, and the plotting package of this checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts" / "plot"))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def simulate(tmp_path_factory):
    """Runs qboard with these arguments and a new --out folder, which it returns."""

    def run(*arguments):
        out = tmp_path_factory.mktemp("out")
        program = os.environ.get("QBOARD", ROOT / "build" / "qboard")
        done = subprocess.run([program, *map(str, arguments), "--out", out], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return out

    return run
