"""A run says when not to trust it, and a sound run says nothing."""

import json

import numpy as np
import pytest

IDENTITY = "name: x, type: dense, outputs: 4, bias: false"


def sqnr_db(expected, found):
    return 10 * np.log10(np.sum(expected**2) / np.sum((expected - found) ** 2))


def warnings_of(qboard, network, inputs, calibration, *options, settings=()):
    data = "--input", qboard.array("x.npy", inputs), "--calibration", qboard.array("c.npy", calibration)
    return qboard.report(network, *data, *options, settings=settings)["warnings"]


@pytest.fixture
def pixels():
    """From 0 to 1, and mostly 0, as handwriting is."""
    random = np.random.default_rng(0)
    return random.uniform(size=(200, 4)) * (random.uniform(size=(200, 4)) < 0.3)


@pytest.mark.parametrize(
    "setting", ["io=float32", "io=codes", "activations.format=int16", "activations.format=fp8_e4m3"]
)
def test_data_on_another_scale_name_the_input(qboard, pixels, setting):
    network, settings = qboard.network([4], IDENTITY, weight=np.eye(4)), [f"quant.{setting}"]
    assert warnings_of(qboard, network, pixels, pixels[:100], settings=settings) == []
    assert "Input 'input' mostly saturates" in warnings_of(qboard, network, 255 * pixels, pixels, settings=settings)[0]
    assert "Input 'input' uses almost none" in warnings_of(qboard, network, pixels, 255 * pixels, settings=settings)[0]


def test_a_saved_plan_warns_too_and_the_summary_shows_it(qboard, pixels):
    network = qboard.network([4], IDENTITY, weight=np.eye(4))
    qboard("quantize", network, "--calibration", qboard.array("c.npy", pixels), "-o", "plan.yaml")
    summary = qboard("run", network, "--quant", "plan.yaml", "--input", qboard.array("x.npy", 255 * pixels))
    assert "\nwarning: Input 'input' mostly saturates" in summary


def test_an_input_is_followed_through_float_layers(qboard, pixels):
    network = qboard.network([4], "name: scale, type: affine, alpha: 0.01, beta: -1", IDENTITY, weight=np.eye(4))
    settings = ["quant.layers.scale.format=float32"]
    assert warnings_of(qboard, network, 255 * pixels, 255 * pixels, settings=settings) == []
    (warning,) = warnings_of(qboard, network, pixels, 255 * pixels, settings=settings)
    assert warning.startswith("Input 'input' uses almost none")


def test_only_the_faulty_input_is_named(qboard, pixels):
    inputs = "inputs: [{name: a, shape: [4]}, {name: b, shape: [4]}]"
    (qboard.folder / "net.yaml").write_text(f"{inputs}\nlayers: [{{type: add, inputs: [a, b]}}]")
    small, large = qboard.array("small.npy", pixels), qboard.array("large.npy", 255 * pixels)
    data = f"--input a={large} --input b={small} --calibration a={large} --calibration b={large}"
    (warning,) = qboard.report("net.yaml", *data.split())["warnings"]
    assert warning.startswith("Input 'b' uses almost none")


def test_the_sqnr_is_that_of_the_inputs_that_ran(qboard, pixels):
    network = qboard.network([4], IDENTITY, weight=np.eye(4))
    inputs = np.concatenate([pixels, 5 * pixels])
    options = "--calibration", qboard.array("c.npy", pixels)
    truth = sqnr_db(inputs, qboard.outputs(network, inputs, *options))
    report = qboard.report(network, "--input", "x.npy", *options)
    assert report["layers"][-1]["sqnr_db"] == pytest.approx(truth, abs=0.1)
    assert truth < 6
    assert "fell most at layer 'input.quantize'" in report["warnings"][-1]


@pytest.mark.parametrize("change", ["drift", "burst", "period"])
def test_calibration_sees_the_whole_file(qboard, change):
    series = np.random.default_rng(0).uniform(-1, 1, size=(3000, 4))
    series[{"drift": slice(100, None), "burst": slice(1711, 1716), "period": slice(7, None, 30)}[change]] *= 10
    series[1234, 0] = np.nan
    network = qboard.network([4], IDENTITY, weight=np.eye(4))
    # A step of 10 / 127 leaves an error of 0.023, which is 28 dB below the quiet samples alone.
    assert sqnr_db(np.nan_to_num(series), qboard.outputs(network, series)) > 25


@pytest.mark.parametrize("options", [[], ["--calibration", "x.npy"]])
def test_the_report_counts_the_samples_that_calibrated(qboard, pixels, options):
    data = "--input", qboard.array("x.npy", pixels), *options
    report = qboard.report(qboard.network([4], IDENTITY), *data, settings=["quant.calibration.samples=3"])
    assert report["calibration"]["samples"] == 3


def test_weights_that_saturate_are_counted(qboard):
    """Q8.7 holds -1 to 127/128."""
    network = qboard.network([4], "name: x, type: dense, outputs: 1, bias: false", weight=[[5, -3, 2, 0.5]])
    data = "--input", qboard.array("x.npy", [[0.125, 0.25, 0.125, 0.5]])
    settings = ["quant.weights.format=Q8.7", "quant.activations.format=Q8.7"]
    assert qboard.row(network, *data, settings=settings)["saturated"] == 3
    assert "layer 'x', 3 of the 4 weights" in qboard.report(network, *data, settings=settings)["warnings"][0]
    assert qboard.report(network, *data, settings=["quant.weights.format=Q8.4"])["warnings"] == []


def test_a_collapsed_output_names_the_layer_where_it_fell(qboard, pixels):
    """With a step of 1, `middle` rounds all to 0."""
    network = qboard.network([4], IDENTITY, "name: middle, type: tanh", "name: last, type: silu", weight=np.eye(4))
    (warning,) = warnings_of(qboard, network, 0.4 * pixels, 0.4 * pixels, settings=["quant.layers.middle.format=Q8.0"])
    assert "SQNR of 0.0 dB" in warning
    assert "at layer 'middle'" in warning


def test_the_formats_of_a_search_are_not_the_users(qboard):
    layers = [{"type": "dense", "outputs": 8, "activation": "relu"}, {"type": "dense", "outputs": 3}, {"type": "exp"}]
    network = qboard.folder / "net.yaml"
    network.write_text(json.dumps({"input": {"shape": [8]}, "weights": "random", "layers": layers}))
    data = qboard.array("x.npy", np.float32(np.random.default_rng(1).normal(size=(64, 8))))
    qboard("quantize", network, "--calibration", data, "--max-drop", 0.2, "-o", "plan.yaml")
    assert "activations:\n    format: int16" in (qboard.folder / "plan.yaml").read_text()
    assert qboard.report(network, "--quant", "plan.yaml", "--input", data)["warnings"] == []


def test_layers_that_ran_wider_than_asked_are_named(qboard):
    network = qboard.network([8], "name: first, type: dense, outputs: 8", "name: norm, type: layer_norm", IDENTITY)

    def warnings(*settings):
        return qboard.report(network, settings=[f"quant.{setting}" for setting in settings])["warnings"]

    assert warnings() == []
    assert "Layer 'first' ran in int16, not in the int4" in warnings("activations.format=int4")[0]
    assert warnings("activations.format=int4", "activations.widen_sensitive=false") == []
    assert "Layer 'x' is set to int8, but read its input as int16" in warnings("layers.x.format=int8")[0]


@pytest.mark.parametrize("name", ["resnet8_cifar10", "dscnn_keywords", "cnn_mnist", "mobilenetv1_person"])
def test_trained_networks_have_no_warning(qboard, shared, name):
    folder = shared / "networks" / name
    assert (
        qboard.report(folder / "model.onnx", "--input", folder / "eval_inputs.npy", "--samples", 16)["warnings"] == []
    )
