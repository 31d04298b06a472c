"""thaw.load: a user's ops under the routes, counters and shadow of the bundled ones."""

import json
from pathlib import Path

import numpy as np
import pytest
import thaw

KERNELS = """
#include <stdexcept>
inline void twice(const float* x, float* y, long n, float off) {
  for (long i = 0; i < n; ++i) y[i] = 2 * x[i] + off;
}
inline void fail() { throw std::runtime_error("no luck"); }
"""
OPS = """
namespace: mine
includes: [kernels.h]
ops:
  - func: twice(Tensor x) -> Tensor
    variants: function, inplace, out
    kind: elementwise
    dtypes: [float32]
    doc: Doubles it.
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel, 0)
        native: twice(x.data, out.data, x.numel, 1)
        candidates:
          in_python: {python: "kernels.py:twice"}
  - func: join(Tensor[] xs, str mode="add", float[] weights=[1.0]) -> Tensor
    dtypes: [float32]
    shapes: {xs: [N], out: [N]}
    domain: {mode: [add, max]}
    dispatch:
      CPU: {native: {python: "kernels.py:join"}}
  - func: fail(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    dispatch:
      CPU: {legacy: "fail()", native: {python: "kernels.py:fail"}}
"""
IN_PYTHON = """
import numpy as np
def twice(x): return 2 * x + 2
def join(xs, mode, weights):
    return (np.sum if mode == "add" else np.max)(xs, 0) * np.float32(weights[0])
def fail(x): raise KeyError("nor here")
"""
X = np.array([1, 2], np.float32)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mine")
    for name, text in {"kernels.h": KERNELS, "kernels.py": IN_PYTHON, "ops.yaml": OPS}.items():
        (folder / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("THAW_CACHE_DIR", str(folder / "cache"))
        yield folder / "ops.yaml"


@pytest.fixture(scope="module")
def lib(file):
    return thaw.load(file)


def test_each_form_works(lib):
    assert lib.twice(X).tolist() == [2, 4]
    out = np.empty_like(X)
    assert lib.twice(x=X, out=out) is out
    assert lib.twice_(out).tolist() == [4, 8]
    assert "Doubles it." in lib.twice.__doc__
    assert lib.join([X, X + 1]).tolist() == [3, 5]
    assert lib.join((X, X + 1), "max", weights=[0.5]).tolist() == [1, 1.5]
    with pytest.raises(AttributeError, match="there are twice, twice_, join"):
        lib.thrice(X)
    with pytest.raises(TypeError, match="xs may hold only arrays"):
        lib.join([X, 1])


def test_routes_reach_it(lib):
    for route, expected in [
        ("native", [3, 5]),
        ("in_python", [4, 6]),
        ("legacy+in_python@3", [2, 4]),
    ]:
        with thaw.route(f"mine/twice={route}"):
            assert lib.twice(X).tolist() == expected
    with thaw.route("twice=in_python"):
        assert thaw.explain("twice").candidate == "in_python"


def test_counters_and_shadow_see_it(lib, tmp_path):
    mismatches, before = [], thaw.shadow_options()
    thaw.set_shadow_options(
        on_mismatch=mismatches.append, drop_on_mismatch=False, directory=tmp_path
    )
    thaw.reset_call_counts()
    thaw.set_call_counting(True)
    thaw.set_shape_counting(True)
    try:
        with thaw.route("twice=shadow@100%:in_python"):
            assert lib.twice(X).tolist() == [2, 4]
        with thaw.route("twice=in_python"):
            lib.twice(X)
        [counts] = thaw.call_counts()
        thaw.save_shapes(tmp_path / "shapes.json")
    finally:
        thaw.set_call_counting(False)
        thaw.set_shape_counting(False)
        thaw.set_shadow_options(**before)
    assert (counts.op, counts.legacy, counts.mismatches, counts.candidates) == (
        "mine/twice",
        1,
        1,
        {"in_python": 1},
    )
    assert json.loads(Path(mismatches[0].case_path).read_text())["candidate"] == "in_python"
    assert "twice" in (tmp_path / "shapes.json").read_text()


def test_a_kernels_exception_is_an_error(lib):
    with pytest.raises(RuntimeError, match="no luck"):
        lib.fail(X)
    with thaw.route("fail=native"), pytest.raises(thaw.Error, match="KeyError: 'nor here'"):
        lib.fail(X)


def test_a_namespace_is_loaded_once(lib, file):
    assert thaw.load(file) is lib
    op = {
        "func": "f(Tensor x) -> Tensor",
        "kind": "elementwise",
        "dtypes": "float32",
        "dispatch": {"CPU": {"native": np.sin}},
    }
    with pytest.raises(thaw.Error, match="loaded already"):
        thaw.load({"namespace": "mine", "ops": [op]})
    assert thaw.load({"namespace": "other", "ops": [op]}).f(X).tolist() == np.sin(X).tolist()
    op["dispatch"] = {"CPU": {"native": np.cos}}
    assert thaw.load({"namespace": "other", "ops": [op]}).f(X).tolist() == np.cos(X).tolist()
