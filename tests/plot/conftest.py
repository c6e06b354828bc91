"""Makes results for the plotting package to draw."""

import subprocess

import pytest


@pytest.fixture(scope="session")
def simulate(program, tmp_path_factory):
    """Runs qboard with these arguments and a new --out folder, which it returns."""

    def run(*arguments):
        out = tmp_path_factory.mktemp("out")
        done = subprocess.run([program, *map(str, arguments), "--out", out], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return out

    return run
