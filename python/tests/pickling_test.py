"""What a script or a notebook defines reaches a new Python, as it must for a GPU."""

import importlib.util

import pytest

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("torch"), reason="PyTorch is not installed"
)

# As IPython does, this runs a cell whose source is only in linecache.
IN_A_CELL = """
import linecache, subprocess, sys, torch
from thaw import _pickling
cell, use = {cell!r}, {use!r}
linecache.cache["<cell>"] = (len(cell), None, cell.splitlines(True), "<cell>")
exec(compile(cell, "<cell>", "exec"))
code = "import pickle, sys, torch; f = pickle.load(sys.stdin.buffer)" + use
command = [sys.executable, "-W", "ignore", "-c", code]
subprocess.run(command, input=_pickling.dumps(f, True), check=True)
"""


def test_pytorchs_objects_and_settings(fresh_python):
    cell = """
@torch.library.custom_op("mine::twice", mutates_args=())
def twice(x: torch.Tensor) -> torch.Tensor: return x * 0
twice.register_kernel("cpu")(lambda x: x * 2)
twice.register_autograd(lambda ctx, grad: grad * 7)
def backend(graph, inputs): return lambda *xs: [each + 100 for each in graph(*xs)]
compiled = torch.compile(lambda x: x + 1, backend=backend)
torch.set_default_dtype(torch.float64)
def f(x): return twice(x), torch.ops.mine.twice(x), compiled(x.detach())
"""
    use = """
x = torch.ones((), requires_grad=True)
results = f(x)
print(x.dtype, *(each.item() for each in results), torch.autograd.grad(results[0], x)[0].item())
"""
    assert fresh_python(IN_A_CELL.format(cell=cell, use=use)) == "torch.float64 2.0 2.0 102.0 7.0"


def test_an_extension_that_no_import_would_find(fresh_python, tmp_path):
    (tmp_path / "loose.c").write_text("""
#include <Python.h>
static PyObject* seven(PyObject* self, PyObject* none) { return PyLong_FromLong(7); }
static PyMethodDef methods[] = {{"seven", seven, METH_NOARGS, NULL}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "loose", NULL, 0, methods};
PyMODINIT_FUNC PyInit_loose(void) { return PyModuleDef_Init(&module); }
""")
    cell = f"""
import importlib.util, sysconfig
source, built = {str(tmp_path / "loose.c")!r}, {str(tmp_path / "loose.so")!r}
headers = "-I" + sysconfig.get_path("include")
subprocess.run(["cc", "-shared", "-fPIC", headers, source, "-o", built])
spec = importlib.util.spec_from_file_location("loose", built)
loose = importlib.util.module_from_spec(spec)
f = [loose.seven, lambda: loose.seven()]
"""
    assert fresh_python(IN_A_CELL.format(cell=cell, use="; print(f[0](), f[1]())")) == "7 7"


@pytest.mark.skipif(not importlib.util.find_spec("triton"), reason="Triton is not installed")
def test_a_tuned_triton_kernel_still_compiles(fresh_python, tmp_path):
    cell = """
import triton, triton.language as tl
FACTOR = tl.constexpr(3)
@triton.jit
def scaled(x): return x * FACTOR
@triton.autotune([triton.Config({"B": 32}), triton.Config({"B": 64})], ["n"], reset_to_zero=["y"])
@triton.heuristics({"EVEN": lambda arguments: arguments["n"] % 2 == 0})
@triton.jit
def f(x, y, n, B: tl.constexpr, EVEN: tl.constexpr):
    at = tl.arange(0, B)
    tl.store(y + at, scaled(tl.load(x + at, at < n)), at < n)
"""
    use = """
import triton
from triton.backends.compiler import GPUTarget
types = {"x": "*fp32", "y": "*fp32", "n": "i32", "B": "constexpr", "EVEN": "constexpr"}
source = triton.compiler.ASTSource(f.fn.fn, types, {"B": 32, "EVEN": True})
ptx = triton.compile(source, target=GPUTarget("cuda", 90, 32)).asm["ptx"]
print(len(f.configs), f.fn.values["EVEN"]({"n": 2}), "0f40400000" in ptx)
"""
    code = IN_A_CELL.format(cell=cell, use=use)
    assert fresh_python(code, TRITON_CACHE_DIR=str(tmp_path)) == "2 True True"
