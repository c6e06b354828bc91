"""An open axis is the batch only if the graph keeps samples apart along it."""

import json

import numpy as np
import pytest
from peers import check_whole, model_of, normal, run_whole

ATTENTION = """{ k = Transpose<perm=[%s]>(q)
    s = MatMul(q, k)
    p = Softmax(s)
    y = MatMul(p, q) }"""
SEQUENCE_FIRST = """(float[%s,3] x) => (float[?,?,3] y) { q = Transpose<perm=[1,0,2]>(x)
    k = Transpose<perm=[1,2,0]>(x)
    s = MatMul(q, k)
    p = Softmax(s)
    a = MatMul(p, q)
    y = Transpose<perm=[1,0,2]>(a) }"""
SIZE = (
    "<int64 zero = {0}, int64 one = {1}, int64[1] first = {0}, int64[1] last = {1}> { s = Shape(x) n = Gather(s, zero)"
)

# In each, the rows of x bear on each other, or their number or position enters the result.
MIXING = {
    "attention": "(float[N,3] x) => (float[N,3] y) " + (ATTENTION % "1,0").replace("q", "x"),
    "named_batch": "(float[batch,3] x) => (float[batch,3] y) { y = Softmax<axis=0>(x) }",
    "mean": "(float[N,3] x) => (float[N,3] y) <int64[1] a = {0}> { m = ReduceMean(x, a) y = Sub(x, m) }",
    "running_sum": "(float[N,3] x) => (float[N,3] y) <int64 a = {0}> { y = CumSum(x, a) }",
    "flattened": "(float[N,3] x) => (float[?] y) <int64[1] all = {-1}> { f = Reshape(x, all) y = Softmax(f) }",
    "convolution": """(float[N,3] x, float[2,3,5] w) => (float[1,2,?] y) <int64[1] a = {0}> {
        t = Transpose(x) u = Unsqueeze(t, a) y = Conv(u, w) }""",
    "first_five": "(float[N,3] x) => (float[?,3] y) <int64[1] a = {0}, int64[1] b = {5}> { y = Slice(x, a, b) }",
    "count": f"(float[N,3] x) => (float[N,3] y) {SIZE} f = Cast<to=1>(n) y = Div(x, f) }}",
    "count_in_weights": f"""(float[N,3] x, float[3,2] w) => (float[N,2] y) {SIZE}
        f = Cast<to=1>(n) v = Div(w, f) y = MatMul(x, v) }}""",
    "positions": f"""(float[N,3] x, float[20,3] w) => (float[N,3] y) {SIZE}
        r = Range(zero, n, one) p = Gather(w, r) y = Add(x, p) }}""",
    "fixed_positions": "(float[N,3] x, float[7,3] w) => (float[N,3] y) { y = Add(x, w) }",
}


def report_of(qboard):
    return json.loads((qboard.folder / f"out{qboard.runs}" / "report.json").read_text())


@pytest.mark.parametrize("name", MIXING)
def test_an_axis_whose_rows_meet_takes_its_size_from_the_data(qboard, name):
    check_whole(qboard, model_of(MIXING[name]), {"x": normal(7, 3)})


@pytest.mark.parametrize("name", ["attention", "named_batch", "convolution", "count", "positions"])
def test_without_data_such_an_axis_is_asked_for(qboard, name):
    with pytest.raises(qboard.Refused, match=r"give --dim (N|batch)=SIZE$"):
        qboard.report(model_of(MIXING[name]))


@pytest.mark.parametrize(
    ("sizes", "shape", "samples"),
    [("seq_len,1", (5, 1, 3), 1), ("seq,batch", (4, 4, 3), 4), ("a,b", (2, 6, 3), 6), ("4,?", (4, 5, 3), 5)],
)
def test_sequences_that_come_first_are_cut_along_their_batch(qboard, sizes, shape, samples):
    check_whole(qboard, model_of(SEQUENCE_FIRST % sizes), {"x": normal(*shape)})
    assert report_of(qboard)["samples"] == samples


def test_a_file_may_still_count_samples_first_for_an_inner_batch(qboard):
    model, x = model_of(SEQUENCE_FIRST % "seq,batch"), normal(6, 4, 3)
    wanted = run_whole(model, {"x": x.transpose(1, 0, 2)})[0].transpose(1, 0, 2)
    np.testing.assert_allclose(qboard.run(model, {"x": x}, "--dim", "seq=4")[0].squeeze(), wanted, atol=1e-5)
    with pytest.raises(qboard.Refused, match=r"give --dim seq=SIZE$"):
        qboard.report(model)


APART = {
    "folded_heads": """(float[N,4,6] x) => (float[N,4,6] y) <int64[4] a = {0,4,2,3}, int64[3] b = {-1,4,3},
        int64[4] c = {-1,2,4,3}> { h = Reshape(x, a) t = Transpose<perm=[0,2,1,3]>(h) q = Reshape(t, b)
        k = Transpose<perm=[0,2,1]>(q) s = MatMul(q, k) p = Softmax(s) o = MatMul(p, q) y = Reshape(o, c) }""",
    "class_token": """(float[N,4,6] x, float[1,1,6] w) => (float[N,5,6] y) <int64[2] rest = {1,6}> {
        n = Shape<end=1>(x) s = Concat<axis=0>(n, rest) t = Expand(w, s) c = Concat<axis=1>(t, x)
        y = Softmax<axis=1>(c) }""",
    "transposed_output": "(float[N,4,6] x) => (float[4,N,6] y) { y = Transpose<perm=[1,0,2]>(x) }",
    "stacked": "(float[N,4,6] x) => (float[?,4,6] y) { y = Concat<axis=0>(x, x) }",
    "merged_with_steps": """(float[N,4,6] x) => (float[?,6] y) <int64[2] rows = {-1,6}> {
        r = Relu(x) t = Transpose<perm=[1,0,2]>(r) y = Reshape(t, rows) }""",
    "picked_from_flat": """(float[N,4,6] x) => (float[N] y) <int64 zero = {0}, int64 step = {24}, int64 third = {2},
        int64[1] all = {-1}> { f = Reshape(x, all) n = Size(x) r = Range(third, n, step) y = Gather(f, r) }""",
}


@pytest.mark.parametrize("name", APART)
def test_an_axis_that_keeps_samples_apart_is_the_batch(qboard, name):
    check_whole(qboard, model_of(APART[name]), {"x": normal(5, 4, 6)})
    assert report_of(qboard)["samples"] == 5
    assert qboard.report(model_of(APART[name]))["cycles"] > 0


def test_a_model_with_a_batch_of_one_built_in_runs_sample_by_sample(qboard):
    model = model_of(
        "(float[N,6] x, float[6,2] w) => (float[1,2] y) <int64[2] s = {1,6}> { r = Reshape(x, s) y = MatMul(r, w) }"
    )
    x = normal(5, 6)
    wanted = np.concatenate([run_whole(model, {"x": row[None]})[0] for row in x])
    np.testing.assert_allclose(qboard.run(model, {"x": x})[0], wanted, atol=1e-5)


def test_an_input_that_all_rows_share_is_given_once(qboard):
    model = model_of("(float[N,3] x, float[M,3] keys) => (float[N,M] y) { k = Transpose(keys) y = MatMul(x, k) }")
    check_whole(qboard, model, {"x": normal(5, 3), "keys": normal(4, 3)})


@pytest.mark.parametrize("count", [64, 32, 70, 5])
def test_a_fixed_batch_takes_any_number_of_samples_and_labels(qboard, tmp_path, count):
    text = "(float[%s,1,4,4] x, float[2,1,3,3] w1, float[8,5] w2) => (float[?,5] y) {"
    text += "c = Conv(x, w1) f = Flatten(c) y = MatMul(f, w2) }"
    x = normal(count, 1, 4, 4)
    wanted = run_whole(model_of(text % "N"), {"x": x})[0]
    labels = wanted.argmax(1)
    labels[-3:] = (labels[-3:] + 1) % 5
    np.save(tmp_path / "labels.npy", labels)
    outputs = qboard.run(model_of(text % 32), {"x": x}, "--labels", tmp_path / "labels.npy")
    np.testing.assert_allclose(outputs[0], wanted, atol=1e-5)
    accuracy = report_of(qboard)["accuracy"]
    assert (accuracy["correct"], accuracy["samples"]) == (count - 3, count)
    outputs = qboard.run(model_of(text % 32), {"x": x}, "--labels", tmp_path / "labels.npy", "--samples", 2)
    np.testing.assert_allclose(outputs[0], wanted[:2], atol=1e-5)
    assert report_of(qboard)["accuracy"]["samples"] == 2


def test_a_fixed_axis_whose_rows_meet_is_no_batch(qboard):
    with pytest.raises(qboard.Refused, match=r"has shape \[8, 3\]"):
        qboard.run(model_of("(float[4,3] x) => (float[4,3] y) { y = Softmax<axis=0>(x) }"), {"x": normal(8, 3)})


def test_a_size_that_the_network_lacks_is_refused(qboard):
    for network in ("resnet18", model_of("(float[1,3] x) => (float[1,3] y) { y = Relu(x) }")):
        with pytest.raises(qboard.Refused, match=r"--dim tokens: .*no such"):
            qboard.report(network, "--dim", "tokens=4")
