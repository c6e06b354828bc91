"""Random graphs give onnxruntime's values, or are refused by name. QBOARD_TEST_SEEDS=FIRST,COUNT tries others."""

import os
import re

import numpy as np
import onnx
from random_graphs import RandomGraph

FIRST, COUNT = map(int, os.environ.get("QBOARD_TEST_SEEDS", "0,150").split(","))
NAMED = r"(node|layer) '[^']+': "


def expected_refusal(graph):
    """The refusals that this graph's own values call for."""
    integers = [tensor.value for tensor in graph.tensors if tensor.value.dtype.kind in "iu"]
    reasons = []
    # Ranges are worked out from each input's least and greatest value, so they overestimate.
    if integers and (graph.has_large or max(np.abs(value).max() for value in integers) > 4096):
        reasons += [r"exact only below 2\^24", "may leave int"]
    if any(value.dtype == np.uint8 for value in integers):
        reasons.append("arithmetic in uint8 may wrap")
    return NAMED + f".*({'|'.join(reasons)})" if reasons else None


def check(qboard, graph, outputs, quant):
    """Returns whether the graph ran."""
    model = graph.model([tensor.name for tensor in outputs])
    context = f"in {quant}\n{onnx.printer.to_text(model.graph)}\n{graph.inputs}"
    try:
        results = qboard.run(model, graph.inputs, quant=quant)
    except qboard.Refused as refusal:
        reason = expected_refusal(graph)
        assert reason and re.search(reason, str(refusal)), f"{refusal}{context}"
        return False
    for result, tensor in zip(results, outputs, strict=True):
        wanted = tensor.value.astype(np.float64)
        assert result.size == wanted.size, context
        finite = np.abs(wanted[np.abs(wanted) < 1e6])
        tolerance = 0 if tensor.is_exact else 1e-5
        np.testing.assert_allclose(
            result.ravel(),
            wanted.ravel(),
            rtol=tolerance,
            atol=tolerance * finite.max(initial=1),
            err_msg=f"{tensor.name} {context}",
        )
    return True


def test_random_graphs_agree_with_onnxruntime(qboard):
    ran, failures = 0, []
    for seed in range(FIRST, FIRST + COUNT):
        graph = RandomGraph(seed)
        # qboard writes a constant output once for each sample.
        computed = [tensor for tensor in graph.tensors[len(graph.inputs) :] if tensor.reads_inputs]
        read = {name for node in graph.nodes for name in node.input}
        logical = [tensor for tensor in computed if tensor.is_logical and tensor.value.dtype.kind != "f"]
        try:
            ran += check(qboard, graph, [each for each in computed if each.name not in read] or computed, "float32")
            if logical:
                check(qboard, graph, logical, "int8")
        except AssertionError as failure:
            failures.append(f"seed {seed}: {failure}")
    assert not failures, "\n\n".join(failures)
    assert ran >= 0.8 * COUNT
