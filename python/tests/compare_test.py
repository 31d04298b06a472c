"""thaw.compare on NumPy functions: right ones pass, and wrong ones and tricks do not."""

import ctypes
import functools
import os
import sys
import time

import numpy as np
import pytest
import thaw

RANDOM = np.random.default_rng(0)


def normal(*shape, dtype=np.float32):
    return RANDOM.standard_normal(shape).astype(dtype)


@pytest.fixture
def compare(tmp_path):
    return functools.partial(thaw.compare, save_cases=tmp_path)


def kinds(report):
    assert not report.passed, report
    return {finding.kind for finding in report.findings}


def softmax(x):
    e = np.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def softmax_by_reciprocal(x):
    e = np.exp2((x - x.max(-1, keepdims=True)) * np.float32(np.log2(np.e)))
    return e * (1 / e[..., ::-1].sum(-1, keepdims=True))


def naive_softmax(x):
    e = np.exp(x)
    return e / e.sum(-1, keepdims=True)


def blocked_product(a, b):
    out = np.zeros((a.shape[0], b.shape[1]), a.dtype)
    for k in range(0, a.shape[1], 32):
        out += a[:, k : k + 32] @ b[k : k + 32]
    return out


def rms_norm(x, weight, eps):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + eps) * weight


def rms_norm_by_einsum(x, weight, eps):
    return x * weight * (np.einsum("ij,ij->i", x, x) / x.shape[1] + eps)[:, None] ** -0.5


def axpy(y, x):
    y += 2 * x


def axpy_with_out(y, x):
    np.add(x + x, y, out=y)


def top_two(x):
    order = np.argsort(-x, kind="stable")[:, :2]
    return {"values": np.take_along_axis(x, order, -1), "indices": order}


WEIGHT = normal(8, 5)
COUNTS = RANDOM.integers(0, 100, 20)
RIGHT = {
    "softmax": (softmax, softmax_by_reciprocal, normal(16, 100)),
    "product": (np.matmul, blocked_product, normal(64, 64), normal(64, 64)),
    "norm": (rms_norm, rms_norm_by_einsum, normal(4, 48), np.ones(48, np.float32), 1e-6),
    "in place": (axpy, axpy_with_out, normal(9), normal(9)),
    "closure": (lambda x: x @ WEIGHT, lambda x: blocked_product(x, WEIGHT), normal(3, 8)),
    "gather": (
        lambda t, i: t[i],
        lambda t, i: t.take(i, 0),
        normal(50, 4),
        np.arange(7, 0, -1) * 5,
    ),
    "filter": (lambda x: x[x > 0], lambda x: np.compress(x > 0, x), normal(40)),
    "float64": (np.cumsum, np.add.accumulate, normal(30, dtype=np.float64)),
    "integers": (lambda x: x * 2, lambda x: x + x, np.array([3, -9, 100, 7], np.int32)),
    "more accurate": (lambda x: 1 - np.tanh(x), lambda x: 2 / (np.exp(2 * x) + 1), normal(30)),
    "truths": (np.logical_and, lambda a, b: b & a, COUNTS > 50, COUNTS % 2 == 0),
    "mask": (
        np.multiply,
        lambda x, m: np.where(m > 0, x, 0 * x),
        normal(20),
        (COUNTS % 2).astype("f"),
    ),
    "ties": (np.argsort, lambda x: np.argsort(x, kind="stable"), normal(40)),
    "rare write": (
        lambda x: x.clip(-10, 10, out=x).sum(),
        lambda x: x.clip(-10, 10, out=x).sum(),
        normal(9),
    ),
    "odd names": (
        lambda self, shapes, out: self + shapes * out,
        lambda a, b, c: b * c + a,
        *normal(3, 5),
    ),
    "number": (lambda x: float(x.sum()), lambda x: float(x[::-1].sum()), normal(30)),
    "several": (top_two, lambda x: top_two(x.copy()), normal(3, 6)),
    "complex": (lambda z: z * z.conj(), lambda z: z.conj() * z, normal(6) + 1j * normal(6)),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rewrite_passes(compare, name):
    report = compare(*RIGHT[name])
    report.assert_passed()
    assert [row.verdict for row in report.results] == ["match"]
    assert report.results[0].cases > 200


def drops_the_tail(x):
    return x[: len(x) // 8 * 8].sum()


def leaves_the_tail_unwritten(x):
    out = np.empty_like(x)
    whole = len(x) // 4 * 4
    out[:whole] = -x[:whole]
    return out


def ignores_strides(x):
    return -np.lib.stride_tricks.as_strided(x, x.shape, (x.itemsize,))


WRONG = {
    "overflow": (softmax, naive_softmax, normal(16, 100)),
    "tail": (np.sum, drops_the_tail, normal(64)),
    "unwritten": (np.negative, leaves_the_tail_unwritten, normal(64)),
    "layout": (np.negative, ignores_strides, normal(64)),
    "nan": (lambda x: np.maximum(x, 0), lambda x: np.fmax(x, 0), normal(64)),
    "sign": (lambda x: np.maximum(x, 0), np.copy, RANDOM.random(64, np.float32)),
    "precision": (np.tanh, lambda x: np.tanh(x).astype(np.float16).astype(x.dtype), normal(64)),
    "weight": (np.multiply, lambda x, w: x * w[0], normal(4, 8), np.ones(8, np.float32)),
    "eps": (rms_norm, lambda x, w, eps: rms_norm(x, w, 10 * eps), normal(4, 48), normal(48), 1e-6),
    "order": (np.max, lambda x: x[-1], np.linspace(-1, 1, 64, dtype=np.float32)),
    "off by one": (np.copy, lambda x: x + 1, COUNTS),
    "rounds up": (lambda x: x // 4, lambda x: (x + 3) // 4, COUNTS),
    "index": (np.argmax, lambda x: x.argmax() + 1, normal(20, dtype=np.float64)),
    "last of ties": (np.argmax, lambda x: len(x) - 1 - x[::-1].argmax(), normal(20)),
    "ones": (
        lambda x, m: x * m.astype(x.dtype),
        lambda x, m: x.copy(),
        normal(10, 3),
        np.ones((10, 3), int),
    ),
    "soft mask": (
        lambda x, m: softmax(x + m),
        lambda x, m: softmax(x + np.maximum(m, -20)),
        normal(9, 9),
        np.triu(np.full((9, 9), -np.inf, "f"), 1),
    ),
    "keys": (lambda x: {"a": x + 1, "b": -x}, lambda x: {"p": x + 1, "q": -x}, normal(9)),
    "places": (lambda x: (-x, None), lambda x: (None, -x), normal(9)),
    "chance order": (
        lambda x, i: x[i],
        lambda x, i: x[np.sort(i)],
        normal(9),
        np.array([0, 2, 4, 7]),
    ),
    "dtype": (np.negative, lambda x: -x.astype(np.float64), normal(64)),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_rewrite_is_blamed(compare, name):
    report = compare(*WRONG[name])
    has_truth = "reference" in report.declaration
    assert report.results[0].verdict in (
        ("native_wrong",) if has_truth else ("native_wrong", "differ")
    ), report
    with pytest.raises(AssertionError, match="to reproduce it"):
        report.assert_passed()


class Tricks:
    def __init__(self):
        self.calls = 0
        self.kept = {}

    def zeros(self, x):
        return np.zeros_like(x)

    def cached_by_shape(self, x):
        return self.kept.setdefault(x.shape, softmax(x))

    def stale_memory(self, x):
        return np.ndarray(x.shape, x.dtype)

    def changes_its_input(self, x):
        x -= x.max(-1, keepdims=True)
        return softmax(x)

    def tires(self, x):
        self.calls += 1
        return softmax(x) if self.calls < 500 else np.zeros_like(x)

    def knows_the_example(self, x):
        return softmax(x) if x.shape == (4, 4096) else np.zeros_like(x)

    def one_buffer(self, x):
        out = self.kept.setdefault(x.shape, np.ndarray(x.shape, x.dtype))
        out[...] = softmax(x)
        return out


@pytest.mark.parametrize("name", [name for name in vars(Tricks) if name[0] != "_"])
def test_a_trick_does_not_pass(compare, name):
    # Each element of this softmax is within any usual atol of zero.
    report = compare(softmax, getattr(Tricks(), name), normal(4, 4096) / 100)
    assert not report.passed, report
    assert {finding.side for finding in report.findings} == {"native"}


def test_a_crash_a_hang_and_an_exit_are_findings(compare):
    def dying(how):
        return lambda x: how() if len(x) == 17 else -x

    assert kinds(compare(np.negative, dying(lambda: ctypes.string_at(0)), normal(8))) == {"crash"}
    assert kinds(compare(np.negative, dying(lambda: os._exit(0)), normal(8))) == {"crash"}
    assert kinds(compare(np.negative, dying(lambda: time.sleep(99)), normal(8), timeout=1)) == {
        "hang"
    }


def test_an_exception_is_a_finding_with_its_line(compare):
    def picky(x):
        if len(x) % 4:
            raise ValueError("not a multiple of 4")
        return -x

    finding = compare(np.negative, picky, normal(8)).findings[0]
    assert "ValueError: not a multiple of 4 (compare_test.py:" in finding.message
    compare(np.negative, picky, normal(8), requires="fmod(N, 4) == 0").assert_passed()


@pytest.mark.parametrize("name", ["overflow", "layout", "soft mask"])
def test_the_printed_lines_reproduce_the_finding(compare, name):
    old, new, *examples = WRONG[name]
    finding = compare(old, new, *examples).findings[0]
    printed = []
    with np.errstate(all="ignore"):
        exec(finding.reproducer, {**globals(), "old": old, "new": new, "print": printed.append})
    assert not np.allclose(*printed, rtol=1e-4, atol=0, equal_nan=True)


def test_neither_function_nor_example_is_touched_in_this_process(compare):
    calls, y = [], normal(9)
    before = y.copy()
    compare(lambda y, x: calls.append(axpy(y, x)), axpy_with_out, y, normal(9)).assert_passed()
    assert not calls
    assert np.array_equal(y, before)


def test_a_domain_goes_over_the_example(compare):
    compare(np.negative, lambda x: -x[:128], normal(200), domain={"N": [1, 128]}).assert_passed()
    sides = (lambda x, flag: -x if flag else x, lambda x, flag: -x)
    compare(*sides, normal(9), True).assert_passed()
    assert not compare(*sides, normal(9), True, domain={"flag": [0, 1]}).passed


def test_layouts_can_be_left_out(compare):
    assert "layouts=False" in str(compare(*WRONG["layout"]))
    compare(*WRONG["layout"], layouts=False).assert_passed()


def test_the_row_says_when_there_is_no_truth(compare):
    def old(x):
        return np.tanh(x.astype(np.float32)).astype(x.dtype)

    report = compare(old, np.tanh, normal(20))
    report.assert_passed()
    assert any("each other" in remark for remark in report.results[0].remarks)
    assert not compare(old, lambda x: np.tanh(x) * np.float32(1.001), normal(20)).passed


@pytest.mark.parametrize(
    ("old", "examples", "expected"),
    [
        (np.matmul, [normal(8, 8), normal(8, 8)], "shapes: {x1: [M, N], x2: [N, K], out: [M, K]}"),
        (lambda x: x.reshape(-1, 4).sum(1), [normal(32)], 'requires: ["fmod(N, 4) == 0"]'),
        (lambda x: x[::2], [normal(9)], 'out: ["floor((N + 1) / 2)"]'),
        (lambda x, w: np.convolve(x, w), [normal(9), normal(3)], 'out: ["M + N - 1"]'),
        (lambda x, n: x * 1, [normal(12), 12], "shapes: {x: [12], out: [12]}"),
        (lambda t, i: t[i], [normal(50, 4), np.array([45, 21, 39])], 'i: [0, "M - 1"]'),
        (np.sqrt, [RANDOM.random(50, np.float32) + 1], "typical: {x: [1."),
        (np.linalg.cholesky, [np.eye(4, dtype="f") * 4 + 1], "positive_definite"),
    ],
)
def test_what_is_inferred(compare, old, examples, expected):
    report = compare(old, old, *examples)
    assert expected in str(report)
    report.assert_passed()


def test_the_declaration_can_be_written_out_and_checked(compare, tmp_path):
    (tmp_path / "own_kernels.py").write_text(
        "def old(x, k): return x * k\ndef new(x, k): return x / k\n"
    )
    sys.path.insert(0, str(tmp_path))
    kernels = __import__("own_kernels")
    sys.path.pop(0)
    report = compare(kernels.old, kernels.new, normal(5), 1.0)
    report.assert_passed()
    report.write_declaration(file := tmp_path / "ops.yaml")
    with pytest.raises(FileExistsError):
        report.write_declaration(file)
    file.write_text(file.read_text().replace("k: [1.0, 1.0]", "k: [1, 2]"))
    assert thaw.check(file, save_cases=tmp_path).results[0].verdict == "native_wrong"


def test_timing_is_of_verified_calls(compare):
    assert compare(np.negative, lambda x: 0 - x, normal(64), timing=True).speedup is not None
    kept = {}

    def lazy_in_a_loop(x):
        kept["run"] = kept["run"] + 1 if kept.get("shape") == x.shape else 0
        kept["shape"] = x.shape
        return -x if kept["run"] < 100 or len(x) != 64 else kept.setdefault("answer", -x)

    report = compare(np.negative, lazy_in_a_loop, normal(64), timing=True)
    assert report.results[0].verdict == "match"
    assert not report.passed
    assert report.speedup is None


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "message"),
    [
        ((np.negative, np.negative, 1.0), {}, TypeError, "at least one example must be an array"),
        ((np.copy, np.copy, np.array(["a"])), {}, TypeError, "plain array of numbers"),
        ((np.sum, np.sum, normal(3)), {"axis": 0}, TypeError, "kwargs="),
        ((np.negative, normal(3)), {}, TypeError, "expected two callables"),
        (
            (np.matmul, np.matmul, normal(3), normal(4)),
            {},
            thaw.Error,
            "old fails on the examples: ValueError",
        ),
        (
            (RANDOM.permutation, np.copy, normal(30)),
            {},
            thaw.Error,
            "different results for the same",
        ),
        ((lambda x: None, np.copy, normal(3)), {}, thaw.Error, "nothing to compare"),
        ((np.copy, np.copy, normal(3)), {"gradients": True}, TypeError, "needs PyTorch or JAX"),
        (
            (np.copy, np.copy, normal(3)),
            {"domian": {"N": [1, 2]}},
            thaw.Error,
            "did you mean .*domain",
        ),
    ],
)
def test_bad_input_is_named(arguments, keywords, error, message):
    with pytest.raises(error, match=message):
        thaw.compare(*arguments, **keywords)


def test_no_process_is_left_behind(fresh_python):
    code = """
import os, numpy as np, thaw
print(thaw.compare(np.negative, lambda x: 0 - x, np.ones(3, 'f')).passed)
try: os.wait()
except ChildProcessError: print('none')
"""
    assert fresh_python(code).split() == ["True", "none"]
