"""The variants of the publications that a user reaches from the command line."""

import json

import numpy as np
import pytest


def converted(qboard, values, *options):
    return json.loads(qboard("convert", qboard.array("x.npy", np.float32(values)), "--out", "out", "--json", *options))


def test_convert_retries_with_the_fraction_length_that_holds_the_tensor(qboard):
    once = converted(qboard, [4096, -1.25], "--format", "Q16.4")
    assert once["saturated"] == 1
    # 4096 needs 13 whole bits and a sign, which leaves 2.
    again = converted(qboard, [4096, -1.25], "--format", "Q16.4", "--on-overflow", "retry")
    assert (again["format"], again["saturated"]) == ("Q16.2", 0)
    assert np.load(qboard.folder / "out" / "codes.npy").tolist() == [16384, -5]
    assert again["cycles"] > 2 * once["cycles"]
    assert converted(qboard, [3, -1.25], "--format", "Q16.4", "--on-overflow", "retry")["format"] == "Q16.4"


def test_a_conversion_after_a_float_layer_retries(qboard):
    layers = ["name: gain, type: affine, alpha: 10", "name: x, type: dense, outputs: 1, bias: false"]
    network = qboard.network([2], *layers, weight=[[1, -1]])
    settings = ["activations.format=Q8.2", "weights.format=Q8.4", "layers.gain.format=float32"]
    options = [word for setting in settings for word in ("--set", f"quant.{setting}")]
    # 40 and 35 both saturate at 31.75.
    assert qboard.outputs(network, [[4, 3.5]], *options).tolist() == [[0]]
    retry = ["--set", "quant.activations.on_overflow=retry"]
    assert qboard.outputs(network, [[4, 3.5]], *options, *retry).tolist() == [[5]]


def test_the_published_fit_takes_sigma_from_the_standard_deviation(qboard):
    random = np.random.default_rng(0)
    values = np.concatenate([random.uniform(-1, 1, 20_000), random.normal(0, 0.1, 20_000)])
    ours = converted(qboard, values, "--format", "auto8")["selection"]
    assert ours["sigma"] == pytest.approx(0.1, abs=0.02)
    published = converted(qboard, values, "--format", "auto8", "--selection-rule", "published")["selection"]
    assert published["sigma"] == pytest.approx(values.std() / np.abs(values).max(), rel=2e-3)
