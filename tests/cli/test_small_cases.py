"""Small inputs that simulators and quantizers get wrong, with results derived by hand."""

import numpy as np
import pytest

IDEAL = "board.dram.part=ideal"


def array(rows, cols):
    return [f"board.mac_array.rows={rows}", f"board.mac_array.cols={cols}"]


def test_output_stationary_gemm_fills_and_drains(qboard):
    row = qboard.row(qboard.gemm(4, 4, 4), settings=[*array(4, 4), "board.mac_array.dataflow=os", IDEAL])
    assert row["compute_cycles"] == 4 + 4 + 4 - 2


def test_ideal_memory_never_stalls(qboard):
    assert qboard.report("resnet18")["stalls"]["dram_read"] > 0
    for row in qboard.report("resnet18", settings=[IDEAL])["layers"]:
        assert row["stalls"]["dram_read"] == row["stalls"]["dram_write"] == 0
        assert min(row["stalls"].values()) >= 0


@pytest.mark.parametrize(("m", "macs"), [(1, 196_608), (256, 50_331_648)])
def test_utilization_has_one_definition(qboard, m, macs):
    report = qboard.report(qboard.gemm(m, 768, 256), settings=array(128, 128))
    for figures in report, report["layers"][1]:
        assert figures["macs"] == macs
        assert figures["utilization"] == pytest.approx(macs / (figures["cycles"] * 128 * 128))


def test_bandwidth_bounds_a_gemm_and_scratchpad_relieves_it(qboard):
    network = qboard.gemm(1024, 1024, 1024)
    small, large = (
        qboard.row(network, settings=["board.dram.bytes_per_cycle=1", f"board.scratchpad.size_kib={kib}"])["cycles"]
        for kib in (256, 8192)
    )
    assert small > large >= 3 * 1024 * 1024


def test_padding_is_generated_not_read(qboard):
    row = qboard.row(qboard.network([1, 4, 4], "name: x, type: conv, filters: 1, kernel: 3, padding: 1"))
    assert row["output_shape"] == [1, 4, 4]
    assert row["bytes"]["dram"]["read"]["input"] == 16


def test_depthwise_keeps_channels_apart(qboard):
    layer = "name: x, type: conv, filters: 2, groups: 2, kernel: 3, bias: false"
    network = qboard.network([2, 4, 4], layer, weight=np.ones((2, 1, 3, 3)))
    image = np.stack([np.full((4, 4), 1), np.full((4, 4), 2)])
    outputs = qboard.outputs(network, image[None], "--set", "quant.calibration.method=power_of_two")
    assert outputs.tolist() == [[[[9, 9], [9, 9]], [[18, 18], [18, 18]]]]


def test_pooling_is_not_free(qboard):
    row = qboard.row(qboard.network([16, 8, 8], "name: x, type: maxpool, kernel: 2, stride: 2"))
    assert (row["dram_read_bytes"], row["dram_write_bytes"]) == (1024, 256)
    assert row["cycles"] > 0


def test_a_sum_is_rounded_once(qboard):
    network = qboard.network([1], "name: x, type: dense, outputs: 1, bias: false", weight=[[0.25]])
    formats = ["--set", "quant.weights.format=Q8.2", "--set", "quant.activations.format=Q8.0"]
    assert qboard.outputs(network, [[5]], *formats).tolist() == [[1]]


def test_operands_keep_their_order(qboard):
    network = qboard.network([2, 1], "name: x, type: dense, outputs: 2, bias: false", weight=[[3], [4]])
    assert qboard.outputs(network, [[[1], [2]]], "--quant", "power_of_two").tolist() == [[[3, 4], [6, 8]]]


def test_narrow_operands_run_at_the_board_s_rate(qboard):
    network = qboard.gemm(256, 256, 256)
    wide, narrow = (
        qboard.row(
            network,
            settings=["board.mac_array.rates={4x4: 4}", f"quant.weights.format={f}", f"quant.activations.format={f}"],
        )["compute_cycles"]
        for f in ("int8", "int4")
    )
    assert wide >= 16_384 > 2 * narrow >= 2 * 4096


def test_a_pinned_tile_is_used_or_refused(qboard):
    row = qboard.row(qboard.gemm(100, 90, 80, ", tile: {rows: 7, in_channels: 11, out_channels: 13}"))
    assert [row["mapping"]["tile"][key] for key in ("rows", "in_channels", "out_channels")] == [7, 11, 13]
    assert row["macs"] == 100 * 90 * 80
    message = qboard.refusal("run", qboard.gemm(512, 512, 512, ", tile: {rows: 512, out_channels: 512}"))
    assert "'x'" in message
    assert f"{512 * 512 * 4} bytes" in message


def test_an_empty_shape_is_refused(qboard):
    message = qboard.refusal("run", qboard.network([0, 8, 8], "type: relu"))
    assert message.startswith("net.yaml:1:")
    assert "input" in message


def test_huge_counts_are_exact_or_refused(qboard):
    network = qboard.gemm(65536, 65536, 65536)
    assert "limit" in qboard.refusal("run", network)
    assert qboard.report(network, "--board", "server")["macs"] == 65536**3


def test_a_fixed_accumulator_refuses_sums_that_could_overflow(qboard):
    # 4096 products of up to 128 x 128 reach 2^26, which takes 27 bits and a sign.
    assert "28 bits" in qboard.refusal("run", qboard.gemm(4, 4096, 4), "--set", "board.accumulator.bits=24")


def test_weights_are_read_once_for_a_batch(qboard):
    network = qboard.gemm(1, 2048, 1000)
    assert qboard.row(network, "--batch", 8)["bytes"]["dram"]["read"]["weights"] == 2048 * 1000


def test_the_compiler_s_savings_show(qboard):
    def figures(*settings):
        return qboard.report("resnet18", "--board", "server", settings=settings)

    usual = figures()
    assert figures("board.mapper.keep_on_chip=false")["dram_write_bytes"] > 5 * usual["dram_write_bytes"]
    for option in "keep_on_chip", "fuse", "prefetch":
        assert figures(f"board.mapper.{option}=false")["cycles"] > usual["cycles"]
    assert figures("board.mapper.objective=energy")["energy_uj"] < usual["energy_uj"]
