"""qboard regress and qboard diff."""

from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

CASE = {"name": "small", "network": "net.yaml"}


def regress(qboard, cases, *options, status=0, **keys):
    return qboard("regress", qboard.write("suite.yaml", {"cases": cases, **keys}), *options, status=status)


def test_a_baseline_holds_the_figures_of_the_run(qboard):
    assert "is missing" in regress(qboard, [CASE], status=1)
    assert not (qboard.folder / "baselines").exists()
    regress(qboard, [CASE], "--update")
    regress(qboard, [CASE])
    baseline = yaml.safe_load((qboard.folder / "baselines/small.yaml").read_text())
    report = qboard.report("net.yaml")
    for pinned, row in zip([baseline["totals"], *baseline["layers"]], [report, *report["layers"]], strict=True):
        assert pinned.keys() >= {"cycles", "dram_read_bytes", "dram_write_bytes", "energy_uj"}
        assert pinned.pop("name", None) == row.get("name")
        assert pinned == pytest.approx({key: row[key] for key in pinned}, rel=1e-8)


def test_a_failure_names_the_first_layer_with_old_and_new(qboard):
    regress(qboard, [CASE], "--update")
    setting = "quant.layers.fc.weights.format"
    output = regress(qboard, [CASE | {"set": {setting: "int16"}}], status=1)
    old, new = (qboard.report("net.yaml", "--set", f"{setting}={name}")["layers"] for name in ("int8", "int16"))
    was, now = next((a, b) for a, b in zip(old, new, strict=True) if a["energy_uj"] != b["energy_uj"])
    assert f"first at layer '{was['name']}'" in output
    assert f"{was['energy_uj']:.9g} -> {now['energy_uj']:.9g}" in output


def test_changed_values_alone_name_their_layer(qboard):
    case = CASE | {"input": "random"}
    regress(qboard, [case], "--update")
    regress(qboard, [case])
    network = qboard.folder / "net.yaml"
    network.write_text(network.read_text().replace("kernel: 3}", "kernel: 3, activation: {type: clip, min: -0.1}}"))
    output = regress(qboard, [case], tolerance="1%", status=1)
    assert "first at layer 'c2': values x" in output
    assert "outputs x" in output


def test_a_changed_list_of_layers_fails(qboard):
    regress(qboard, [CASE], "--update")
    network = qboard.folder / "net.yaml"
    network.write_text(network.read_text().replace("c2", "renamed"))
    assert "layer 3 was 'c2', and is now 'renamed'" in regress(qboard, [CASE], status=1)


@pytest.mark.parametrize(
    ("tolerance", "status"), [("10%", 0), (0.1, 0), ({"cycles": "10%"}, 0), ("9%", 1), ({"energy_uj": 0.5}, 1), (10, 2)]
)
def test_tolerances(qboard, tolerance, status):
    regress(qboard, [CASE], "--update")
    path = qboard.folder / "baselines/small.yaml"
    baseline = yaml.safe_load(path.read_text())
    baseline["layers"][1]["cycles"] /= 1.095
    path.write_text(yaml.safe_dump(baseline))
    regress(qboard, [CASE | {"tolerance": tolerance}], tolerance=0, status=status)


def test_only_a_newer_baseline_stops_an_update(qboard):
    path = qboard.write("baselines/small.yaml", "schema: 2")
    for options in ([], ["--update"]):
        assert "schema 2" in regress(qboard, [CASE], *options, status=2)
    assert path.read_text() == "schema: 2"
    path.unlink()
    regress(qboard, [CASE], "--update")
    conflict = "<<<<<<< ours\n%s=======\n{\n>>>>>>> theirs\n"
    baseline = path.read_text()
    path.write_text(conflict % "mine: 1\n")
    assert "in the way" in regress(qboard, [CASE], "--update", status=2)
    path.write_text(conflict % baseline)
    assert "small.yaml" in regress(qboard, [CASE], status=2)
    regress(qboard, [CASE], "--update")
    regress(qboard, [CASE])


def test_names_stay_text_in_baselines_and_junit(qboard, hostile_names):
    names = [*hostile_names, "../up", "a/b", "a%2Fb", "007"]
    cases = [{"name": name, "network": "hostile.yaml", "input": "random"} for name in names]
    regress(qboard, cases, "--update")
    files = list((qboard.folder / "baselines").iterdir())
    assert len(files) == len(names)
    assert [layer["name"] for layer in yaml.safe_load(files[0].read_text())["layers"]][1:] == hostile_names

    cases[0]["set"] = {"quant.layers.<script>.weights.format": "int4"}
    cases[1]["set"] = {"board.scratchpad.size_kib": 0.001}
    regress(qboard, cases, "--junit", "junit.xml", status=2)
    suite = ElementTree.parse(qboard.folder / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == [str(len(names)), "1", "1"]
    assert [case.get("name") for case in suite] == names
    assert "'<script>'" in suite[0].find("failure").text
    assert "scratchpad" in suite[1].find("error").get("message")


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ([], "there is no case"),
        ([CASE, CASE], "an earlier case has this name"),
        ([{"name": "a"}], "'network' is missing"),
        ([CASE | {"bord": "tiny"}], "did you mean 'board'?"),
        ([CASE | {"input": "absent.npy"}], "there is no file"),
    ],
)
def test_mistakes_in_a_suite(qboard, cases, message):
    assert message in regress(qboard, cases, status=2)


def test_diff_gives_the_settings_and_each_layers_cause(qboard):
    old = qboard.report("net.yaml", "--out", "a")
    qboard.report("net.yaml", "--out", "same")
    new = qboard.report("net.yaml", "--set", "board.dram.channels=1", "--out", "b")
    assert qboard("diff", "a", "same/report.json") == "the runs do not differ\n"
    lines = {line.split()[0]: line for line in qboard("diff", "a", "b", status=1).splitlines() if line}
    assert lines["board.dram.channels"].split()[1:] == ["4", "1"]
    was, now = old["layers"][0], new["layers"][0]
    assert lines[was["name"]].split()[1:3] == [f"{was['cycles']:,}", f"{now['cycles']:,}"]
    assert f"dram_read stall +{now['stalls']['dram_read'] - was['stalls']['dram_read']:,}" in lines[was["name"]]
    assert "no report.json" in qboard("diff", "a", ".", status=2)


def test_diff_sees_outputs_and_layers_of_one_side(qboard):
    for out in "ab":
        qboard("run", "net.yaml", "--input", "random", "--out", out)
    outputs = np.load(qboard.folder / "b/outputs.npy")
    outputs[0, 3] += 0.5
    np.save(qboard.folder / "b/outputs.npy", outputs)
    assert "1 of 10 values differ, by up to 0.5" in qboard("diff", "a", "b", status=1)
    assert "1 of 10 values differ" in qboard("diff", "a", "b/report.json", status=1)
    qboard("run", "fashion_cnn", "--out", "c")
    output = qboard("diff", "a", "c", status=1)
    assert "only in A" in output
    assert "only in B" in output
