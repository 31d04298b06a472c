"""thaw against PyTorch, torch.compile, JAX and CUB on the GPU, on the same tensors."""

# mypy: disable-error-code="import-not-found, import-untyped"

import ctypes
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import compiled
import thaw
import torch
from measure import LEVEL, Batch, Result, Target, race, repeated

Call = Callable[[], object]
Contenders = dict[str, Batch]

LARGE = (10**8,)
SQUARE = (10**4, 10**4)
FLOATS = ("float16", "float32", "float64")


def timed(call: Call) -> Batch:
    return repeated(call, torch.cuda.synchronize)


@dataclass(frozen=True)
class Bench:
    """An input and an output, and each op's contenders on them."""

    kernels: ctypes.CDLL
    x: torch.Tensor
    out: torch.Tensor

    def kernel(self, name: str) -> Batch:
        function = getattr(self.kernels, name)
        function.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)

        def launch() -> None:
            if status := function(self.out.data_ptr(), self.x.data_ptr(), self.x.nbytes):
                raise RuntimeError(f"{name} failed with CUDA error {status}")

        return timed(launch)

    def cub(self, name: str) -> Contenders:
        return {"CUB": self.kernel(f"cub_{name}")} if self.x.dtype == torch.float32 else {}

    def eager(self, name: str, x: torch.Tensor) -> Contenders:
        ours, result = thaw.from_dlpack(x), thaw.from_dlpack(self.out)
        return {
            "thaw": timed(functools.partial(getattr(thaw, name), ours, out=result)),
            "PyTorch": timed(functools.partial(getattr(torch, name), x, out=self.out)),
        }

    def unary(self, name: str, formula: compiled.Formula) -> Contenders:
        return self.eager(name, self.x) | self.cub(name) | compiled.contenders(formula, self.x)

    def neg_transposed(self) -> Contenders:
        return self.eager("neg", self.x.T) | compiled.contenders(compiled.NEG_TRANSPOSED, self.x)

    def std(self, dim: int | None = None) -> Contenders:
        return {
            "thaw": timed(functools.partial(thaw.std, thaw.from_dlpack(self.x), dim)),
            "PyTorch": timed(functools.partial(self.x.std, dim)),
            **(self.cub("std") if dim is None else {}),
            **compiled.contenders(compiled.std(dim), self.x),
        }

    def geometric(self) -> Contenders:
        return {
            "thaw": timed(functools.partial(thaw.geometric_, thaw.from_dlpack(self.out), 0.2)),
            "PyTorch": timed(functools.partial(self.out.geometric_, 0.2)),
            **compiled.contenders(compiled.GEOMETRIC, self.x),
        }

    def box_cox(self) -> Contenders:
        tensors = (self.x, torch.empty_like(self.x[0]).uniform_(-2, 2), torch.rand_like(self.x[0]))
        *inputs, result = map(thaw.from_dlpack, (*tensors, self.out))
        return {
            "thaw": timed(functools.partial(thaw.batch_box_cox, *inputs, out=result)),
            "PyTorch": timed(functools.partial(compiled.BOX_COX.in_torch, *tensors)),
            **compiled.contenders(compiled.BOX_COX, *tensors),
        }


@dataclass(frozen=True)
class Work:
    name: str
    contenders: Callable[[Bench], Contenders]
    ceiling: str
    shape: tuple[int, ...]
    dtypes: tuple[str, ...] = ("float32",)


WORKS = [
    Work("`neg`", lambda bench: bench.unary("neg", compiled.NEG), "copy", LARGE, FLOATS),
    Work("`log2`", lambda bench: bench.unary("log2", compiled.LOG2), "copy", LARGE, FLOATS),
    Work("`std`", Bench.std, "read", LARGE, FLOATS),
    Work("`std` over dim 0", lambda bench: bench.std(0), "read", SQUARE),
    Work("`std` over dim 1", lambda bench: bench.std(1), "read", SQUARE),
    Work("`geometric_`", Bench.geometric, "write", LARGE, FLOATS[1:]),
    Work("`neg`, transposed", Bench.neg_transposed, "copy", SQUARE),
    Work("Box-Cox", Bench.box_cox, "copy", (131_072, 256)),
]


def measure(work: Work, dtype: str, name: str, kernels: ctypes.CDLL) -> Result:
    x = torch.empty(work.shape, dtype=getattr(torch, dtype), device="cuda").uniform_(0.5, 8.5)
    bench = Bench(kernels, x, torch.empty_like(x))
    ceilings = {"ceiling": bench.kernel(f"gpu_{work.ceiling}")}
    if work.ceiling == "copy":
        ceilings["memcpy"] = timed(functools.partial(bench.out.copy_, x))
    seconds = race(work.contenders(bench) | ceilings)
    ceiling = min(seconds.pop(way) for way in ceilings)
    return Result(work=name, where="GPU", thaw=seconds.pop("thaw"), peers=seconds, ceiling=ceiling)


def rows(built: Path, wanted: Callable[[str], object]) -> Iterator[tuple[Result, Target]]:
    kernels = ctypes.CDLL(str(built / "libceilings_cuda.so"))
    for work in WORKS:
        for dtype in work.dtypes:
            size = "131,072 x 256" if work.shape not in (LARGE, SQUARE) else "1e8"
            name = f"{work.name}, {dtype}, {size}"
            if wanted(f"{name} | GPU"):
                yield measure(work, dtype, name, kernels), LEVEL
