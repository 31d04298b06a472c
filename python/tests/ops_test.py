"""Calling the ops: arguments, overloads, results and errors."""

import inspect
import math
import pickle
import threading

import numpy as np
import pytest
import thaw

MATRIX = np.random.default_rng(1).normal(3, 2, (5, 7))


def test_several_results_have_names_and_can_be_pickled():
    result = thaw.sort(np.array([2, 1, 2]), descending=True, stable=True)
    assert (result.values.tolist(), result.indices.tolist()) == ([2, 2, 1], [0, 2, 1])
    outs = (np.empty(5), np.empty(5, np.int64))
    copied = pickle.loads(pickle.dumps(thaw.max(MATRIX, 1, out=outs)))
    assert copied.indices.tolist() == MATRIX.argmax(1).tolist()


def test_an_out_of_another_length_than_the_kernel_decides_is_never_left_stale():
    x = np.array([1, 0, 3])
    assert thaw.masked_select(x, x > 0, out=np.zeros(2, int)).tolist() == [1, 3]
    assert thaw.masked_select(x, x > 0, out=np.zeros(0, int)).tolist() == [1, 3]
    for length in (1, 5):
        with pytest.raises(thaw.Error, match="can be resized only if it is empty"):
            thaw.masked_select(x, x > 0, out=np.zeros(length, int))


def test_a_keyword_of_a_later_overload_takes_its_own_type():
    x = np.array([-7], np.int8)
    assert thaw.div(x, 2, rounding_mode="floor").tolist() == [-4]
    assert thaw.sum(x, dtype=np.float64).dtype == "float64"


def test_every_form_of_an_op_gives_the_same():
    x = np.array([1, -2, 3], np.int32)
    out = np.empty_like(x)
    assert thaw.neg(x, out=out) is out
    tensor = thaw.from_dlpack(x)
    for result in (out, thaw.neg(x), thaw.neg(x=x), thaw.neg(x, out=None), tensor.neg(), -tensor):
        assert result.tolist() == [-1, 2, -3]
    assert (~tensor).tolist() == [-2, 1, -4]
    assert thaw.neg_(x) is x
    assert x.tolist() == [-1, 2, -3]
    assert tensor.neg_() is tensor
    assert x.tolist() == [1, -2, 3]


@pytest.mark.parametrize(
    ("arguments", "keywords", "numpy_keywords"),
    [
        ((), {}, {"ddof": 1}),
        ((0,), {}, {"axis": 0, "ddof": 1}),
        ((np.int64(-1),), {"keepdim": np.True_}, {"axis": 1, "ddof": 1, "keepdims": True}),
        ((), {"dim": [1, 0], "correction": 2.5}, {"ddof": 2.5}),
        ((None,), {"correction": np.float32(0)}, {}),
        ((False,), {}, {}),
        ((), {"unbiased": True}, {"ddof": 1}),
        ((), {"unbiased": False, "keepdim": True}, {"keepdims": True}),
        (((1,), False, True), {}, {"axis": 1, "keepdims": True}),
    ],
)
def test_var_takes_pytorchs_arguments(arguments, keywords, numpy_keywords):
    expected = MATRIX.var(**numpy_keywords)
    result = thaw.var(MATRIX, *arguments, **keywords)
    assert result.shape == expected.shape
    np.testing.assert_allclose(result, expected, rtol=1e-14)
    method = thaw.from_dlpack(MATRIX).std(*arguments, **keywords)
    np.testing.assert_allclose(method, np.sqrt(expected), rtol=1e-14)


def test_an_op_takes_several_arrays():
    data, power, shift = np.array([[1.0, 3.0]]), np.array([0.0, 2.0]), np.array([1.0, 0.0])
    result = thaw.batch_box_cox(data, power, lambda2=shift, block_size=1)
    np.testing.assert_allclose(result, [[math.log(2), 4]], rtol=1e-15)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: thaw.neg(), "missing"),
        (lambda: thaw.neg(1.5), "must be a tensor"),
        (lambda: thaw.neg([1.5]), "pass elements as an array"),
        (lambda: thaw.neg("x"), "got str"),
        (lambda: thaw.neg(MATRIX, MATRIX), "at most 1"),
        (lambda: thaw.neg(MATRIX, out=3), "out must be a tensor"),
        (lambda: thaw.var(MATRIX, keepdims=True), 'did you mean "keepdim"'),
        (lambda: thaw.var(MATRIX, correction=0, unbiased=True), "no overload"),
        (lambda: thaw.var(MATRIX, correction=np.complex64(1)), "complex64"),
        (lambda: thaw.add(MATRIX, np.timedelta64(3, "ns")), "timedelta64"),
    ],
)
def test_arguments_that_fit_no_signature_are_a_type_error(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: thaw.neg(np.array([True])), "bitwise_not"),
        (lambda: thaw.geometric_(np.empty(3), 1.5), r"p must be in \(0, 1\), got 1.5"),
        (lambda: thaw.var(MATRIX, 2), "dim"),
        (lambda: thaw.var(MATRIX, [2**70]), "64 bits"),
        (lambda: thaw.neg(MATRIX, out=np.empty(3)), "must have shape"),
        (lambda: thaw.neg(MATRIX[0, 1:], out=MATRIX[0, :-1]), "partly overlaps"),
        (lambda: thaw.empty(2**50), "out of memory"),
    ],
)
def test_a_broken_rule_is_thaws_error(call, message):
    with pytest.raises(thaw.Error, match=message):
        call()


@pytest.mark.parametrize("make", [thaw.empty, np.empty])
def test_an_empty_out_is_resized(make):
    out = make(0, "float64")
    assert thaw.neg(MATRIX.T, out=out) is out
    np.testing.assert_array_equal(out, -MATRIX.T, strict=True)


def test_an_empty_view_cannot_be_resized():
    whole = np.zeros(40)
    with pytest.raises(thaw.Error, match=r"cannot be resized to \[5, 7\]"):
        thaw.neg(MATRIX, out=whole[:0])
    assert not whole.any()


def test_a_seed_repeats_its_draws():
    def draw(**keywords):
        return thaw.geometric_(np.empty(64, np.int64), 0.1, **keywords).tolist()

    thaw.manual_seed(7)
    first, second = draw(), draw()
    assert first != second
    assert thaw.default_generator().seed == 7
    generator = thaw.Generator(7)
    assert draw(generator=generator) == first
    offset = generator.offset
    assert draw(generator=generator) == second
    generator.offset = offset
    assert draw(generator=generator) == second
    assert draw(generator=generator.manual_seed(7)) == first
    assert thaw.Generator(-1).seed == 2**64 - 1
    with pytest.raises(thaw.Error, match="64 bits"):
        thaw.manual_seed(2**64)


def test_help_shows_the_declaration():
    assert str(inspect.signature(thaw.log2)) == "(x, *, out=None)"
    assert "block_size=256" in str(inspect.signature(thaw.batch_box_cox))
    assert "base-2 logarithm" in thaw.Tensor.log2.__doc__
    assert "var(x, unbiased)" in thaw.var.__doc__


@pytest.mark.parametrize(("size", "releases"), [(10, False), (2_000_000, True)])
def test_only_long_calls_release_the_gil(fresh_python, size, releases):
    # With no time slices, the other thread runs only if a call lets it.
    code = f"""
import sys, threading, thaw
x = thaw.empty({size})
sys.setswitchinterval(1000)
go, ran = threading.Event(), []
thread = threading.Thread(target=lambda: (go.wait(), ran.append(1)))
thread.start()
go.set()
for _ in range(1000):
    if not ran:
        thaw.geometric_(x, 0.5)
print(bool(ran))
"""
    assert fresh_python(code) == str(releases)


def test_threads_share_a_generator_without_repeating_draws():
    generator = thaw.Generator(3)
    rows = np.zeros((4, 50_000))
    threads = [
        threading.Thread(target=thaw.geometric_, args=(row, 1e-3), kwargs={"generator": generator})
        for row in rows
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert rows.min() >= 1
    assert len({row.tobytes() for row in rows}) == 4


def test_a_forked_child_can_call_ops(fresh_python):
    code = """
import os, warnings, thaw
warnings.simplefilter("ignore")
x = thaw.empty(4_000_000)
thaw.set_num_threads(2)
thaw.neg(x)
if os.fork() == 0:
    thaw.neg(x)
    os._exit(0)
print(os.wait()[1])
"""
    assert fresh_python(code) == "0"
