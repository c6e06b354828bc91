"""--slurm against a real Slurm, which runs on loopback in namespaces of its own."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

UNSHARE = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
SWEEP = {"network": "net.yaml", "axes": {"board.mac_array.rows": [0, 4, 8, 16], "quant": ["int8", "mixture"]}}


@pytest.fixture(scope="module")
def cluster():
    """The words that run a command as a user of the cluster."""
    missing = [name for name in ("slurmctld", "slurmd", "sbatch", "munged", "ip") if not shutil.which(name)]
    if missing:
        pytest.skip(f"not installed: {', '.join(missing)}")
    if subprocess.run([*UNSHARE, "ip", "link", "add", "type", "veth"], capture_output=True).returncode != 0:
        pytest.skip("no right to make namespaces and a veth pair")
    script = Path(__file__).with_name("slurm_cluster.sh")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([*UNSHARE, "sh", script, folder], text=True, **pipes) as daemons,
    ):
        assert daemons.stdout.readline() == "ready\n", [log.read_text() for log in Path(folder).glob("*.log")]
        yield ["nsenter", f"--target={daemons.pid}", "--net", "--uts", "env", f"SLURM_CONF={folder}/slurm.conf"]


def test_an_array_gives_the_same_file(qboard, cluster):
    qboard.launcher = cluster
    out = "it's; touch gotcha $(touch gotcha) 100%j"
    sweep = SWEEP | {"input": "random", "slurm": {"tasks": 3, "options": ["--time=5", "--parsable"]}}
    qboard.sweep(sweep, "--slurm", out=out)
    qboard.sweep(sweep, out="here")
    assert qboard.results(out) == qboard.results("here")
    assert len(list((qboard.folder / out / "journal").glob("*.log"))) == 3
    assert not list(qboard.folder.rglob("gotcha"))

    shutil.rmtree(qboard.folder / out / "slurm")
    qboard.sweep(sweep, "--slurm", out=out)
    assert not (qboard.folder / out / "slurm").exists()


def test_a_refused_array_says_why(qboard, cluster):
    qboard.launcher = cluster
    path = qboard.write("sweep.yaml", SWEEP | {"slurm": {"options": ["--partition=nowhere"]}})
    assert "partition" in qboard("sweep", path, "--out", "out", "--slurm", status=2)


def test_ctrl_c_cancels_the_array(qboard, cluster, wait_until):
    def queue():
        return subprocess.check_output([*cluster, "squeue", "--noheader"])

    qboard.launcher = cluster
    path = qboard.write("sweep.yaml", SWEEP | {"slurm": {"options": ["--partition=closed"]}})
    with qboard.start("sweep", path, "--out", "out", "--slurm") as process:
        try:
            wait_until(queue)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert not queue()


@pytest.mark.parametrize(
    ("said", "status"), [("12", 0), ("12;cluster", 1), ("sbatch: a notice\n12", 1), ("a notice", 0)]
)
def test_any_form_of_acceptance_is_one(qboard, said, status):
    """With --parsable, sbatch prints the job's number alone. Its status is that of the worst task."""
    script = 'for job; do :; done\nSLURM_ARRAY_TASK_ID=1 sh "$job" >/dev/null\n'
    qboard.write("bin/sbatch", f"#!/bin/sh\n{script}echo '{said}'\nexit {status}").chmod(0o755)
    path = qboard.write("sweep.yaml", SWEEP | {"slurm": {"tasks": 1, "options": ["--parsable"]}})
    env = os.environ | {"PATH": f"{qboard.folder}/bin:{os.environ['PATH']}"}
    qboard("sweep", path, "--out", "out", "--slurm", env=env)
    assert [row["status"] for row in qboard.rows("out/results.csv")] == ["infeasible"] * 2 + ["ok"] * 6


def test_a_host_without_slurm_says_so(qboard):
    path = qboard.write("sweep.yaml", SWEEP)
    bare = os.environ | {"PATH": str(qboard.folder)}
    assert "cannot start sbatch" in qboard("sweep", path, "--out", "out", "--slurm", status=2, env=bare)
