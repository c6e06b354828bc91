"""Today's vision networks against the limits that come with them, and small networks against a microcontroller."""

import math

import pytest

SETTINGS = ["quant.io=codes", "quant.activations.widen_sensitive=false"]
# From shapes/README.md: the larger of the arrays' cycles and the time to move the compulsory bytes on `camera`.
LIMITS = {
    "detector": 2_365_608,
    "unet": 6_014_238,
    "super_resolution": 12_263_460,
    "efficientnet_b0": 452_749,
    "convnext_tiny": 2_437_196,
}
MOST_DRAM_BYTES = {"super_resolution": 12e6, "detector": 10e6, "unet": 25e6}


def test_vision_networks_come_near_their_limits(qboard, shared):
    ratios = []
    for name, limit in LIMITS.items():
        report = qboard.report(shared / "shapes" / f"{name}.yaml", "--board", "camera", settings=SETTINGS)
        ratios.append(report["cycles"] / limit)
        assert report["dram_read_bytes"] + report["dram_write_bytes"] <= MOST_DRAM_BYTES.get(name, math.inf), name
    assert max(ratios) <= 1.5
    assert math.prod(ratios) ** (1 / len(ratios)) <= 1.3


@pytest.mark.parametrize(("name", "kib"), [("mobilenetv1_person", 72), ("resnet8_cifar10", 56)])
def test_small_networks_fit_a_microcontroller(qboard, shared, name, kib):
    settings = ["quant.io=codes", f"board.scratchpad.size_kib={kib}"]
    report = qboard.report(shared / "networks" / name / "model.onnx", "--board", "mcu", settings=settings)
    assert report["peak_scratchpad_bytes"] <= 1024 * kib
    assert report["dram_read_bytes"] + report["dram_write_bytes"] == 0
