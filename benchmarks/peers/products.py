"""The products beside the library that they call, Eigen or cuBLAS, and beside PyTorch's."""

# mypy: disable-error-code="import-not-found, import-untyped"

import ctypes
import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import thaw
import torch
from measure import race, repeated

TARGET = 0.95
# An op, and the batch, M, K and N of its product.
SHAPES = {
    "cpu": [
        ("dot", 1, 1, 2**20, 1),
        ("addmv", 1, 1024, 1024, 1),
        ("addmm", 1, 128, 128, 128),
        ("addmm", 1, 1024, 1024, 1024),
        ("bmm", 32, 64, 64, 64),
    ],
    "cuda": [
        ("dot", 1, 1, 2**26, 1),
        ("addmv", 1, 8192, 8192, 1),
        ("addmm", 1, 1024, 1024, 1024),
        ("addmm", 1, 4096, 4096, 4096),
        ("bmm", 256, 128, 128, 128),
    ],
}


def address(tensor: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(tensor.data_ptr())


def by_eigen(built: Path, op: str, a: Any, b: Any, out: Any) -> Callable[[], object]:
    isa = "avx512" if torch.backends.cpu.get_cpu_capability() == "AVX512" else "avx2"
    function = ctypes.CDLL(str(built.resolve() / f"libeigen_{isa}.so"))["Multiply"]
    sizes = (*a.shape, b.shape[2])
    return functools.partial(function, op.startswith("add"), *map(address, (a, b, out)), *sizes)


def by_cublas(op: str, a: Any, b: Any, out: Any) -> Callable[[], object]:
    """It takes columns, so it finds the transpose of `out` from those of `b` and `a`."""
    cublas = ctypes.CDLL(f"libcublas.so.{str(torch.version.cuda).split('.')[0]}")
    handle = ctypes.c_void_p()
    cublas.cublasCreate_v2(ctypes.byref(handle))
    (batch, m, k), n = a.shape, b.shape[2]
    one, zero = (ctypes.byref(ctypes.c_float(x)) for x in (1, 0))
    x, y, z = map(address, (a, b, out))
    if op == "dot":
        cublas.cublasSetPointerMode_v2(handle, 1)  # The result stays on the GPU.
        return functools.partial(cublas.cublasSdot_v2, handle, k, x, 1, y, 1, z)
    if op == "addmv":
        return functools.partial(cublas.cublasSgemv_v2, handle, 1, k, m, one, x, k, y, 1, one, z, 1)
    if op == "addmm":
        return functools.partial(
            cublas.cublasSgemm_v2, handle, 0, 0, n, m, k, one, y, n, x, k, one, z, n
        )
    x_step, y_step, z_step = (ctypes.c_int64(each.stride(0)) for each in (a, b, out))
    arguments = (n, m, k, one, y, n, y_step, x, k, x_step, zero, z, n, z_step, batch)
    return functools.partial(cublas.cublasSgemmStridedBatched, handle, 0, 0, *arguments)


def by_op(library: Any, op: str, a: Any, b: Any, out: Any) -> Callable[[], object]:
    *operands, result = map(
        library.from_dlpack,
        {
            "dot": (a[0, 0], b[0, :, 0], out[0, 0, 0]),
            "addmv": (out[0, :, 0], a[0], b[0, :, 0], out[0, :, 0]),
            "addmm": (out[0], a[0], b[0], out[0]),
            "bmm": (a, b, out),
        }[op],
    )
    return functools.partial(getattr(library, op), *operands, out=result)


def table(pattern: str, device: str, built: Path) -> Iterator[str]:
    library = "Eigen" if device == "cpu" else "cuBLAS"
    yield f"| Product | Over {library} | Over PyTorch |\n|---|--:|--:|"
    finish = torch.cuda.synchronize if device == "cuda" else lambda: None
    for op, batch, m, k, n in SHAPES[device]:
        if not re.search(pattern, op):
            continue
        tensors = [torch.randn(batch, *size, device=device) for size in ((m, k), (k, n), (m, n))]
        calls = {
            "library": by_eigen(built, op, *tensors)
            if device == "cpu"
            else by_cublas(op, *tensors),
            "thaw": by_op(thaw, op, *tensors),
            "PyTorch": by_op(torch, op, *tensors),
        }
        seconds = race({name: repeated(call, finish) for name, call in calls.items()})
        direct, pytorch = (seconds[name] / seconds["thaw"] for name in ("library", "PyTorch"))
        sizes = " x ".join(str(size) for size in (batch, m, k, n) if size > 1)
        figure = f"{direct:.2f}" if direct >= TARGET else f"**{direct:.2f}**"
        yield f"| `{op}`, {sizes} | {figure} | {pytorch:.2f} |"
