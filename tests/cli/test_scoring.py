"""Which output `--labels` scores, and what it predicts."""

import json

import numpy as np
import pytest

# No sample lies near a boundary, so rounding changes no class.
LOGITS = np.array([-3, -1, -0.3, 0.2, 0.4, 2, 3])
PASS = "name: x, type: dense, outputs: 1, bias: false"


def correct(qboard, network, inputs, labels, *options):
    data = "--input", qboard.array("x.npy", inputs), "--labels", qboard.array("y.npy", labels)
    return qboard.report(network, *data, *options)["accuracy"]["correct"]


@pytest.mark.parametrize("quant", ["int8", "float32"])
@pytest.mark.parametrize(
    "tail",
    [
        [],
        ["type: tanh"],
        ["type: sigmoid"],
        ["type: sigmoid", "type: flatten"],
        ["type: sigmoid", "type: log"],
        ["type: affine, alpha: -1", "type: exp", "type: affine, alpha: 1, beta: 1", "type: power, exponent: -1"],
        ["type: affine, alpha: -1", "type: sigmoid", "type: affine, alpha: -1, beta: 1"],
    ],
)
def test_one_score_is_a_binary_classifier(qboard, tail, quant):
    network = qboard.network([1], PASS, *tail, weight=[[1]])
    labels = np.int64(LOGITS > 0)
    labels[0] = 1
    assert correct(qboard, network, LOGITS[:, None], labels, "--quant", quant) == 6


def test_logits_that_happen_to_lie_between_0_and_1_are_logits(qboard):
    assert correct(qboard, qboard.network([1], PASS, weight=[[1]]), [[0.1], [0.3], [0.9]], [1, 1, 1]) == 3


def test_one_score_that_cannot_be_read_is_refused(qboard):
    data = "--input", qboard.array("x.npy", [[1], [2]]), "--labels"
    network = qboard.network([1], PASS, weight=[[1]])
    assert "from 0 to 1" in qboard.refusal("run", network, *data, qboard.array("y.npy", [0, 2]))
    network = qboard.network([1], PASS, "type: exp", weight=[[1]])
    assert "neither a logit nor" in qboard.refusal("run", network, *data, qboard.array("y.npy", [0, 1]))


def two_heads(qboard, features):
    """The classes are the input itself, so its largest element is the label."""
    layers = f"name: features, type: dense, outputs: {features}", "name: classes, type: relu, inputs: [input]"
    with (qboard.folder / qboard.network([10], *layers)).open("a") as file:
        file.write("outputs: [features, classes]\n")
    return "net.yaml"


def test_several_outputs_ask_which_to_score(qboard):
    network = two_heads(qboard, 64)
    assert correct(qboard, network, np.eye(10), range(10), "--scored-output", "classes") == 10
    run = "run", network, "--input", "x.npy", "--labels", "y.npy"
    assert "'features' [64], 'classes' [10]; name one with --scored-output" in qboard.refusal(*run)
    assert "did you mean 'classes'" in qboard.refusal(*run, "--scored-output", "clases")


def test_the_only_output_that_fits_the_labels_is_scored(qboard):
    assert correct(qboard, two_heads(qboard, 4), np.eye(10), range(10)) == 10


def test_sweeps_and_suites_name_the_scored_output(qboard):
    options = {"network": two_heads(qboard, 64), "input": qboard.array("x.npy", np.eye(10))}
    options |= {"labels": qboard.array("y.npy", range(10))}
    sweep = options | {"axes": {"scored_output": ["classes", "features"]}}
    (qboard.folder / "sweep.yaml").write_text(json.dumps(sweep))
    assert "--scored-output classes" in qboard("sweep", "sweep.yaml", "--out", "out")
    (qboard.folder / "suite.yaml").write_text(
        json.dumps(options | {"cases": [{"name": "a", "scored_output": "classes"}]})
    )
    qboard("regress", "suite.yaml", "--update")
    assert "correct: 10" in (qboard.folder / "baselines" / "a.yaml").read_text()
