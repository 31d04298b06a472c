"""JAX's arrays."""

import contextlib
from typing import Any

import jax
import jax.numpy as jnp

from .arrays import Arrays
from .engine import Loan

_WIDE = ("float64", "int64", "uint64", "complex128")


class _Exporter:
    def __init__(self, loan: Loan, on_gpu: bool) -> None:
        self._loan = loan
        self._on_gpu = on_gpu

    def __dlpack__(self, **_: object) -> object:
        return self._loan.hand_over()

    def __dlpack_device__(self) -> tuple[int, int]:
        return (2 if self._on_gpu else 1, 0)


class Library(Arrays):
    def take(self, loan: Loan, on_gpu: bool) -> Any:
        if 0 in loan.sizes:
            return jnp.ones(loan.sizes, loan.dtype, device=self.device("cuda" if on_gpu else "cpu"))
        # A copy, since JAX may read an argument after the call, or be given it to keep.
        return jnp.from_dlpack(_Exporter(loan, on_gpu)).copy().block_until_ready()

    def give(self, answer: int, array: Any) -> None:
        self.engine.give(answer, array.block_until_ready().__dlpack__())

    def is_array(self, value: object) -> bool:
        return isinstance(value, jax.Array)

    def dtype(self, name: str) -> object:
        return jnp.dtype(name)

    def device(self, name: str) -> Any:
        return jax.devices(name.partition(":")[0])[0]

    def generator(self, seed: int, on_gpu: bool) -> object:
        return jax.random.key(seed % 2**31)

    def running(
        self, stream: int | None, loans: list[Loan]
    ) -> contextlib.AbstractContextManager[object]:
        setting = contextlib.ExitStack()
        setting.enter_context(jax.default_device(self.device("cpu" if stream is None else "cuda")))
        if any(loan.dtype in _WIDE for loan in loans):
            setting.enter_context(jax.enable_x64(True))
        return setting

    def is_out_of_memory(self, error: BaseException) -> bool:
        return isinstance(error, MemoryError) or "RESOURCE_EXHAUSTED" in str(error)
