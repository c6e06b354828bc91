"""Every command replaces and removes only what qboard wrote, and a folder shows one result."""

import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

from qboard_plot.cli import main as plot

MANIFEST = ".qboard-results"
VALUES = "run net.yaml --input x.npy --trace csv,vcd,perfetto,dram --out"
TIMING = "run net.yaml --out"
CONVERT = "convert x.npy --format int8 --out"
CONVERT_MX = "convert x.npy --format mxfp4 --out"
SWEEP = "sweep sweep.yaml --out"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def out(qboard):
    qboard.network([3], "name: a, type: dense, outputs: 2", "name: b, type: dense, outputs: 4")
    with (qboard.folder / "net.yaml").open("a") as file:
        file.write("outputs: [a, b]\n")
    qboard.array("x.npy", np.float32([[1, 2, 3], [4, 5, 6]]))
    (qboard.folder / "sweep.yaml").write_text("network: net.yaml\naxes: {batch: [1, 2]}")
    (qboard.folder / "suite.yaml").write_text("baselines: .\ncases: [{name: case, network: net.yaml}]")
    (qboard.folder / "out").mkdir()
    return qboard.folder / "out"


@pytest.mark.parametrize(
    "name", ["outputs.npy", "outputs.1.npy", "trace.csv", "trace.vcd", "scales.npy", "report.html"]
)
def test_a_users_file_that_is_not_in_the_way_stays(qboard, out, name):
    mine = (qboard.folder / "x.npy").read_bytes()
    (out / name).write_bytes(mine)
    for command in TIMING, TIMING, CONVERT, CONVERT:
        qboard(*command.split(), out)
        assert (out / name).read_bytes() == mine


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((VALUES, name) for name in ("outputs.npy", "outputs.1.npy", "trace.csv", "report.json", "layers.csv")),
        *((CONVERT_MX, name) for name in ("codes.npy", "scales.npy", "bits.npy", "report.json")),
        *((SWEEP, name) for name in ("results.csv", "sweep.json")),
        ("sweep sweep.yaml --slurm --out", "slurm/job.sh"),
        ("sweep sweep.yaml --slurm --out", "slurm/sbatch.log"),
    ],
)
def test_a_users_file_in_the_way_is_refused(qboard, out, command, name):
    (out / name).parent.mkdir(exist_ok=True)
    (out / name).write_text('{"mine": 1}')
    assert f"{name}: this file is in the way" in qboard.refusal(*command.split(), out)
    assert contents(out) == {name: b'{"mine": 1}'}


def test_the_refusal_comes_before_the_work(qboard, out):
    (out / "layers.csv").write_text("mine")
    assert "in the way" in qboard.refusal("run", "net.yaml", "--input", "random", "--samples", 10**12, "--out", out)


@pytest.mark.parametrize(
    "command",
    [
        "quantize net.yaml --calibration x.npy -o case.yaml",
        "import net.yaml -o case.yaml",
        "regress suite.yaml --update",
        "regress suite.yaml --update --junit case.yaml",
    ],
)
def test_a_named_file_is_replaced_only_if_it_is_qboards(qboard, out, command):
    if "junit" in command:
        (qboard.folder / "suite.yaml").write_text("cases: [{name: case, network: net.yaml}]")
    target = qboard.folder / "case.yaml"
    target.touch()
    for _ in range(2):
        qboard(*command.split())
    shutil.copy(qboard.folder / "net.yaml", target)
    before = contents(qboard.folder)
    assert "case.yaml: this file is in the way" in qboard.refusal(*command.split())
    assert contents(qboard.folder) == before


@pytest.mark.parametrize("options", ["--update", "--junit suite.yaml", "--junit net.yaml", "--update --junit a.yaml"])
def test_regress_overwrites_neither_network_nor_suite(qboard, out, options):
    cases = "[{name: a, network: net.yaml}, {name: net, network: net.yaml}]"
    (qboard.folder / "suite.yaml").write_text(f"baselines: .\ncases: {cases}")
    before = contents(qboard.folder)
    qboard.refusal("regress", "suite.yaml", *options.split())
    assert contents(qboard.folder) == before


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize(
    ("first", "second"), [(VALUES, TIMING), (VALUES, CONVERT), (CONVERT_MX, CONVERT), (CONVERT_MX, VALUES)]
)
def test_a_folder_shows_one_result(qboard, out, first, second, has_manifest):
    qboard(*first.split(), out)
    if not has_manifest:
        (out / MANIFEST).unlink()
    qboard(*second.split(), out)
    qboard(*second.split(), "fresh")
    assert contents(out) == contents(qboard.folder / "fresh")


@pytest.mark.parametrize(("first", "second"), [(TIMING, SWEEP), (SWEEP, TIMING)])
def test_a_run_and_a_sweep_do_not_displace_each_other(qboard, out, first, second):
    qboard(*first.split(), out)
    before = contents(out)
    assert "this folder holds the results of a" in qboard.refusal(*second.split(), out)
    assert contents(out) == before


def test_a_result_that_the_user_changed_is_theirs(qboard, out):
    qboard(*VALUES.split(), out)
    np.save(out / "outputs.npy", 2 * np.load(out / "outputs.npy"))
    mine = (out / "outputs.npy").read_bytes()
    assert "in the way" in qboard.refusal(*VALUES.split(), out)
    qboard(*TIMING.split(), out)
    assert (out / "outputs.npy").read_bytes() == mine


def test_an_earlier_result_that_is_now_the_input_stays(qboard, out):
    qboard(*VALUES.split(), out)
    before = contents(out)
    assert "this input" in qboard.refusal("convert", out / "outputs.npy", "--format", "int8", "--out", out)
    assert contents(out) == before


@pytest.mark.parametrize("change", ["none", "shape", "type", "later", "timing"])
def test_the_first_releases_report_accounts_for_its_own_outputs_alone(qboard, out, root, change):
    for path in (root / "tests/releases/version1/run").iterdir():
        shutil.copy(path, out)
    path, report = out / "outputs.npy", out / "report.json"
    if change in ("shape", "type"):
        np.save(path, np.load(path)[1:] if change == "shape" else np.load(path).astype("f8"))
    elif change == "later":
        os.utime(report, (time.time() - 3600,) * 2)
    elif change == "timing":
        report.write_text(report.read_text().replace('"mode": "values"', '"mode": "timing"'))
    (out / "layers.csv").unlink()
    qboard(*TIMING.split(), out)
    assert path.exists() == (change != "none")


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_new_run_removes_the_page_and_its_figures(qboard, out, has_manifest):
    (out / "trace.csv").write_text("mine")
    qboard(*TIMING.split(), out)
    assert plot([str(out)]) == 0
    kept = {"trace.csv", "figures/mine.png"}
    if has_manifest:
        (out / "figures/cycles.png").write_text("annotated")
        assert plot([str(out)]) == 2
        kept.add("figures/cycles.png")
    else:
        (out / MANIFEST).unlink()
    (out / "figures/mine.png").write_text("mine")
    qboard(*TIMING.split(), out, "--batch", 2)
    assert contents(out).keys() == {MANIFEST, "report.json", "layers.csv"} | kept


def start_endless(qboard, out, *options):
    """Returns once the run is writing outputs."""
    words = [qboard.program, "run", "fashion_cnn", "--out", out, "--calibration", qboard.demo / "calibration.npy"]
    process = subprocess.Popen([*words, *map(str, options)], cwd=qboard.folder, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and len(list(out.glob("*.part"))) < 3:
        time.sleep(0.01)
    return process


def test_drafts_go_once_their_process_is_dead(qboard, out):
    with start_endless(qboard, out, "--input", "random", "--samples", 10**9, "-j", 1) as process:
        try:
            qboard(*TIMING.split(), out)
            assert len(list(out.glob("*.part"))) == 3
        finally:
            process.kill()
    qboard(*TIMING.split(), out)
    assert not list(out.glob("*.part"))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("change", ["shorter", "same size", "time put back"])
def test_an_input_that_changes_in_use_is_named(qboard, out, change, jobs):
    path = qboard.folder / "many.npy"
    # A sparse file, with more samples than can run before the change.
    np.lib.format.open_memmap(path, "w+", "f4", (10**6, 1, 28, 28))
    before = path.stat()
    with start_endless(qboard, out, "--input", path, "-j", jobs) as process:
        process.send_signal(signal.SIGSTOP)
        if change == "shorter":
            np.save(path, np.zeros((2, 1, 28, 28), "f4"))
        else:
            with path.open("r+b") as file:
                file.seek(128)
                file.write(b"\x01")
        if change == "time put back":
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        process.send_signal(signal.SIGCONT)
        assert process.communicate()[1].startswith(f"{path}: this file changed")
    assert process.returncode == 2
    assert not os.listdir(out)
