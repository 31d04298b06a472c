"""The seed ops as a user would write them for torch.compile and for JAX.

Both allocate their results. Each is compiled for the very shape that it is timed on.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import importlib.util
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from measure import Batch, repeated

# JAX would take most of the GPU's memory for itself.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
HAS_JAX = importlib.util.find_spec("jax") is not None


@dataclass(frozen=True)
class Formula:
    in_torch: Callable[..., Any]
    in_jax: Callable[..., Any]  # Its first argument is the module jax.


def box_cox(xp: Any, x: Any, lambda1: Any, lambda2: Any) -> Any:
    s = xp.clip(x + lambda2, 1e-6, None)
    return xp.where(lambda1 == 0, xp.log(s), (s**lambda1 - 1) / lambda1)


def std(dim: int | None) -> Formula:
    return Formula(lambda x: x.std(dim), lambda _, x: x.std(dim, ddof=1))


NEG = Formula(torch.neg, lambda _, x: -x)
# To transpose is part of the work, since the result must be in row-major order.
NEG_TRANSPOSED = Formula(lambda x: (-x.T).contiguous(), lambda _, x: -x.T)
LOG2 = Formula(torch.log2, lambda jax, x: jax.numpy.log2(x))
BOX_COX = Formula(lambda *x: box_cox(torch, *x), lambda jax, *x: box_cox(jax.numpy, *x))
GEOMETRIC = Formula(
    lambda x: torch.empty_like(x).geometric_(0.2),
    lambda jax, x: jax.random.geometric(jax.random.key(1), 0.2, x.shape).astype(x.dtype),
)


def by_torch(formula: Formula, *tensors: torch.Tensor) -> Batch:
    torch.compiler.reset()  # After a few shapes it would stop compiling.
    function = torch.compile(formula.in_torch, dynamic=False, fullgraph=True)
    function(*tensors)
    finish = torch.cuda.synchronize if tensors[0].is_cuda else lambda: None
    return repeated(lambda: function(*tensors), finish)


def by_jax(formula: Formula, *tensors: torch.Tensor) -> Batch:
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", tensors[0].dtype == torch.float64)
    arrays = [jax.dlpack.from_dlpack(tensor) for tensor in tensors]
    function = jax.jit(lambda *inputs: formula.in_jax(jax, *inputs))

    def batch(count: int) -> None:
        for _ in range(count - 1):
            function(*arrays)
        function(*arrays).block_until_ready()

    batch(1)
    return batch


def contenders(formula: Formula, *tensors: torch.Tensor) -> dict[str, Batch]:
    """JAX takes part only on the GPU or with every core, since it cannot be held to fewer."""
    found = {"torch.compile": by_torch(formula, *tensors)}
    has_all_cores = torch.get_num_threads() == len(os.sched_getaffinity(0))
    if HAS_JAX and (tensors[0].is_cuda or has_all_cores):
        found["JAX"] = by_jax(formula, *tensors)
    return found
