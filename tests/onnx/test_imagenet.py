"""Trained ImageNet classifiers keep their accuracy under the default settings.

These need downloads, so they run only if QBOARD_PHOTOGRAPHS names a folder of arrays, as docs/accuracy.md describes.
"""

import importlib
import os
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("title", "least"),
    [("EfficientNet-B0", 181), ("MobileNetV3-Small", 145), ("MobileNetV2", None), ("ResNet-18", None)],
)
def test_the_default_scheme_keeps_a_classifier_accurate(program, root, monkeypatch, title, least):
    if "QBOARD_PHOTOGRAPHS" not in os.environ:
        pytest.skip("QBOARD_PHOTOGRAPHS is not set")
    monkeypatch.syspath_prepend(root / "scripts")
    script = importlib.import_module("compare_quantizers")
    network = script.classifier(script.CLASSIFIERS[title], Path(os.environ["QBOARD_PHOTOGRAPHS"]))
    report = script.run_labelled(program, network, "int8", [])
    assert report["accuracy"]["correct"] >= (least or script.correct_in_onnxruntime(network.model, network) - 2)
    assert all(row["operand_bits"] == {"weights": 8, "input": 8} for row in report["layers"] if row["macs"])
