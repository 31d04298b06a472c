"""thaw against NumPy, SciPy, PyTorch, the compilers, MKL, SLEEF and libmvec, on the same arrays."""

# mypy: disable-error-code="import-not-found, import-untyped"

import ctypes
import functools
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import compiled
import numpy as np
import scipy.special
import thaw
import torch
from inputs import IN_CACHE, LARGE, aligned, size_name
from measure import LEVEL, Batch, Result, Target, race, repeated, seconds_of
from mkl_peer import Mkl

Contenders = dict[str, Batch]

COLUMNS = 256
CEILINGS = {
    "copy": [
        "copy_by_libc",
        "copy_streaming",
        "copy_streaming_in_four",
        "copy_streaming_in_pieces",
    ],
    "read": ["read_in_one", "read_in_four"],
    "write": ["write_by_libc", "write_streaming"],
}


class Job(ctypes.Structure):
    """As in loops.cc."""

    _fields_ = (
        ("out", ctypes.c_void_p),
        ("data", ctypes.c_void_p),
        ("bytes", ctypes.c_int64),
        ("threads", ctypes.c_int64),
        ("repeats", ctypes.c_int64),
        ("lambda1", ctypes.c_void_p),
        ("lambda2", ctypes.c_void_p),
        ("row_bytes", ctypes.c_int64),
    )


@functools.lru_cache(maxsize=2)
def arrays(count: int, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    return aligned(count, dtype), aligned(count, dtype)


@dataclass(frozen=True)
class Bench:
    """An input and an output, and each op's contenders on them."""

    loops: ctypes.CDLL
    threads: int
    x: np.ndarray
    out: np.ndarray
    mkl: Mkl | None = None

    def by_compilers(self, formula: compiled.Formula, *inputs: np.ndarray) -> Contenders:
        """Only in float32, since each takes seconds to compile."""
        if self.x.dtype != np.float32:
            return {}
        return compiled.contenders(formula, *map(torch.from_numpy, inputs))

    def loop(self, name: str, *lambdas: np.ndarray) -> Batch:
        job = Job(self.out.ctypes.data, self.x.ctypes.data, self.x.nbytes, self.threads)
        if lambdas:
            job.lambda1, job.lambda2 = (row.ctypes.data for row in lambdas)
            job.row_bytes = lambdas[0].nbytes

        def batch(count: int) -> None:
            job.repeats = count
            getattr(self.loops, name)(ctypes.byref(job))

        return batch

    def has_vector_math(self) -> bool:
        return self.x.dtype in (np.float32, np.float64)

    def square(self, array: np.ndarray) -> np.ndarray:
        return array.reshape(math.isqrt(array.size), -1)

    def unary(self, name: str, ufunc: np.ufunc, x: np.ndarray, out: np.ndarray) -> Contenders:
        def call(library: Any, wrap: Callable[[np.ndarray], Any]) -> Batch:
            return repeated(functools.partial(getattr(library, name), wrap(x), out=wrap(out)))

        return {
            "thaw": call(thaw, thaw.from_dlpack),
            "PyTorch": call(torch, torch.from_numpy),
            "NumPy": repeated(functools.partial(ufunc, x, out=out)),
        }

    def neg(self) -> Contenders:
        eager = self.unary("neg", np.negative, self.x, self.out)
        return eager | self.by_compilers(compiled.NEG, self.x)

    def neg_transposed(self) -> Contenders:
        eager = self.unary("neg", np.negative, self.square(self.x).T, self.square(self.out))
        return eager | self.by_compilers(compiled.NEG_TRANSPOSED, self.square(self.x))

    def log2(self) -> Contenders:
        libraries = ["SLEEF", "libmvec"] if self.has_vector_math() else []
        return {
            **self.unary("log2", np.log2, self.x, self.out),
            **{name: self.loop(f"{name.lower()}_log2_{self.x.dtype}") for name in libraries},
            **({"MKL": self.mkl.log2(self.x, self.out)} if self.mkl and libraries else {}),
            **self.by_compilers(compiled.LOG2, self.x),
        }

    def std(self, dim: int | None = None) -> Contenders:
        x = self.x if dim is None else self.square(self.x)
        return {
            "thaw": repeated(functools.partial(thaw.std, thaw.from_dlpack(x), dim)),
            "PyTorch": repeated(functools.partial(torch.std, torch.from_numpy(x), dim)),
            "NumPy": repeated(functools.partial(np.std, x, dim, ddof=1)),
            **self.by_compilers(compiled.std(dim), x),
        }

    def geometric(self) -> Contenders:
        return {
            "thaw": repeated(functools.partial(thaw.geometric_, thaw.from_dlpack(self.out), 0.2)),
            "PyTorch": repeated(functools.partial(torch.from_numpy(self.out).geometric_, 0.2)),
            "NumPy": repeated(
                functools.partial(np.random.default_rng(1).geometric, 0.2, self.x.size)
            ),
            **({"MKL": self.mkl.geometric(self.out)} if self.mkl and self.x.itemsize >= 4 else {}),
            **self.by_compilers(compiled.GEOMETRIC, self.x),
        }

    def box_cox(self) -> Contenders:
        x, out = self.x.reshape(-1, COLUMNS), self.out.reshape(-1, COLUMNS)
        lambda1 = aligned(COLUMNS, x.dtype.name, -2, 2)
        lambda2 = aligned(COLUMNS, x.dtype.name, 0, 1)
        *inputs, result = map(thaw.from_dlpack, (x, lambda1, lambda2, out))
        sleef = self.loop(f"sleef_box_cox_{x.dtype}", lambda1, lambda2)
        return {
            "thaw": repeated(functools.partial(thaw.batch_box_cox, *inputs, out=result)),
            "SLEEF": sleef,
            # It also keeps the lambdas alive, which the loop above points into.
            "SciPy": repeated(lambda: scipy.special.boxcox(np.add(x, lambda2, out), lambda1, out)),
            **self.by_compilers(compiled.BOX_COX, x, lambda1, lambda2),
        }


@dataclass(frozen=True)
class Work:
    name: str
    contenders: Callable[[Bench], Contenders]
    ceiling: str
    dtypes: tuple[str, ...]
    sizes: tuple[int, ...] = (IN_CACHE, LARGE)


FLOATS = ("float32", "float64", "float16")
WORKS = [
    Work("`neg`", Bench.neg, "copy", (*FLOATS, "int8", "int64")),
    Work("`log2`", Bench.log2, "copy", FLOATS),
    Work("`std`", Bench.std, "read", FLOATS),
    Work("`std` over dim 0", lambda bench: bench.std(0), "read", FLOATS[:1], (LARGE,)),
    Work("`std` over dim 1", lambda bench: bench.std(1), "read", FLOATS[:1], (LARGE,)),
    Work("`geometric_`", Bench.geometric, "write", (*FLOATS, "int64")),
    Work("Box-Cox", Bench.box_cox, "copy", FLOATS[:2]),
    Work("`neg`, transposed", Bench.neg_transposed, "copy", FLOATS[:1], (LARGE,)),
]


def settle(loops: ctypes.CDLL, threads: int) -> None:
    """Threads that have slept may wake on one core, where each step waits for the scheduler."""
    tiny = Bench(loops, threads, aligned(64, "float32"), aligned(64, "float32"))
    deadline = time.perf_counter() + 3
    while seconds_of(tiny.loop("read_in_one"), 20) > 1e-4 and time.perf_counter() < deadline:
        pass


def measure(work: Work, bench: Bench, name: str, where: str) -> Result:
    thaw.set_num_threads(bench.threads)
    torch.set_num_threads(bench.threads)
    if bench.mkl:
        bench.mkl.set_num_threads(bench.threads)
    contenders = work.contenders(bench)
    peers = [peer for peer in contenders if peer != "thaw"]
    ways = CEILINGS[work.ceiling]
    settle(bench.loops, bench.threads)
    with np.errstate(over="ignore", invalid="ignore"):  # NumPy sums halves in half precision.
        seconds = race(contenders | {way: bench.loop(way) for way in ways}, peers)
    return Result(
        work=name,
        where=where,
        thaw=seconds["thaw"],
        peers={peer: seconds[peer] for peer in peers},
        ceiling=min(seconds[way] for way in ways),
        unit=("ns", 1e-9 * bench.x.size),
    )


def rows(
    built: Path, isa: str, mkl: Mkl | None, threads: list[int], wanted: Callable[[str], object]
) -> Iterator[tuple[Result, Target]]:
    loops = ctypes.CDLL(str(built / f"libloops_{isa}.so"))
    for dtype in WORKS[0].dtypes:
        for work in (work for work in WORKS if dtype in work.dtypes):
            for count in work.sizes:
                name = f"{work.name}, {dtype}, {size_name(count)}"
                for team in threads:
                    where = f"{isa} x {team}"
                    if wanted(f"{name} | {where}"):
                        bench = Bench(loops, team, *arrays(count, dtype), mkl)
                        yield measure(work, bench, name, where), LEVEL
