"""The package, as pip installs it."""

import subprocess
import sys

import pytest


def pip(*arguments):
    options = "--quiet", "--no-deps", "--no-index", "--no-build-isolation"
    subprocess.run([sys.executable, "-m", "pip", *arguments, *options], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_draws_a_run(source, root, simulate, tmp_path):
    if source == "wheel":
        pip("wheel", root / "scripts/plot", "--wheel-dir", tmp_path)
        requirement = next(tmp_path.glob("*.whl"))
    elif (root / ".git").exists():
        requirement = f"git+{root.as_uri()}#subdirectory=scripts/plot"
    else:
        pytest.skip("this tree is not a git checkout")
    site = tmp_path / "site"
    pip("install", requirement, "--target", site)
    run = simulate("run", "fashion_cnn")
    environment = {"PYTHONPATH": str(site), "PYTHONVERBOSE": "1", "HOME": str(tmp_path)}
    imports = subprocess.run(
        [site / "bin/qboard-plot", run], env=environment, capture_output=True, text=True, check=True
    )
    assert str(site / "qboard_plot") in imports.stderr
    assert "fashion_cnn" in (run / "report.html").read_text(encoding="utf-8")
