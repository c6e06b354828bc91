import errno
import json
import shutil
from pathlib import Path

import pytest
from pages import refusal

HEADINGS = "rows,status,cycles,accuracy,pareto\n"


@pytest.fixture(scope="module")
def finished(simulate):
    return simulate("run", "fashion_cnn", "--trace", "csv,perfetto")


@pytest.fixture
def folder(finished, tmp_path):
    shutil.copy(finished / "report.json", tmp_path)
    (tmp_path / "report.html").write_text("earlier")
    yield tmp_path
    assert (tmp_path / "report.html").read_text() == "earlier"
    assert not list(tmp_path.glob(".*"))


def test_nothing_to_plot(tmp_path):
    assert "no such folder" in refusal(tmp_path / "absent\nfolder")
    assert "no report.json or results.csv" in refusal(tmp_path)


def test_a_run_and_a_sweep_in_one_folder(folder):
    (folder / "results.csv").write_text(HEADINGS)
    assert "both a run and a sweep" in refusal(folder)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "report.json:1:1: broken JSON"),
        (b'{"schema": 1,\n "lay', "report.json:2:2: broken JSON"),
        (b"[" * 100_000, "broken JSON"),
        (b"\xff\xfe{", "not UTF-8"),
        (b"[]", "expected an object"),
        (b'{"schema": 2}', "schema 2, and this qboard-plot reads up to 1"),
        (b'{"schema": 1, "format": "int8"}', "has no layers"),
    ],
    ids=range(7),
)
def test_broken_reports(folder, content, message):
    (folder / "report.json").write_bytes(content)
    assert message in refusal(folder)


@pytest.mark.parametrize("value", [None, "7", -1, float("nan"), 10**400, True, []], ids=range(7))
def test_a_wrong_field_is_named(folder, value):
    report = json.loads((folder / "report.json").read_text())
    report["layers"][2]["cycles"] = value
    (folder / "report.json").write_text(json.dumps(report))
    assert "report.json: layers[2].cycles is" in refusal(folder)


@pytest.mark.parametrize("name", ["trace.csv", "trace.perfetto.json"])
def test_a_trace_cut_short(folder, finished, name):
    lines = (finished / name).read_text().splitlines(keepends=True)
    (folder / name).write_text("".join(lines[:40]) + lines[40][:15])
    assert f"{name}: not a whole trace" in refusal(folder)


def test_a_page_of_the_users_own_is_in_the_way(folder):
    assert "report.html: this file is in the way" in refusal(folder)


def test_a_full_disk(finished, tmp_path, monkeypatch):
    def write_bytes(path, data):
        path.write_text("half")
        if data.startswith(b"<!DOCTYPE html>"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    shutil.copy(finished / "report.json", tmp_path)
    assert "No space left on device" in refusal(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["report.json"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of headings"),
        (HEADINGS, "no points"),
        (HEADINGS + "8,ok,5,0.9,1\n9,ok,5", "results.csv:3: 3 cells under 5 headings"),
        (HEADINGS + '8,ok,"5,0.9,1\n', "broken CSV"),
        (HEADINGS + "8,fine,5,0.9,1\n", "results.csv:2: status is `fine`"),
        (HEADINGS + '\n8,ok,"1,234",0.9,1\n', "results.csv:3: cycles is `1,234`"),
        (HEADINGS + "8,ok,,0.9,1\n", "cycles is `empty`"),
        (HEADINGS + "8,ok,5,94.6,1\n", "expected a fraction"),
        ("rows,rows,status,cycles,pareto\n1,1,ok,1,1\n", "two columns"),
        ("rows,status,cycles\n1,ok,1\n", "no `pareto` column"),
    ],
)
def test_broken_results(tmp_path, text, message):
    (tmp_path / "results.csv").write_text(text)
    assert message in refusal(tmp_path)


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ({"schema": 2}, "sweep.json: this file has schema 2"),
        ({"schema": 1, "objectives": [{"name": "../x", "goal": "min"}]}, "objectives[0].name"),
        ({"schema": 1, "objectives": [{"name": "cycles", "goal": "low"}]}, "expected min or max"),
    ],
)
def test_broken_manifests(tmp_path, manifest, message):
    (tmp_path / "results.csv").write_text(HEADINGS + "8,ok,5,0.9,1\n")
    (tmp_path / "sweep.json").write_text(json.dumps(manifest))
    assert message in refusal(tmp_path)
