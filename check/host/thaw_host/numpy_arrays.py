"""NumPy's arrays. bfloat16 and the 8-bit floats are those of ml_dtypes."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Arrays
from .engine import Loan


def dtype_of(name: str) -> Any:
    if name == "bfloat16" or name.startswith("float8"):
        return np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
    return np.dtype(name)


class _Memory:
    """An array's `base`."""

    def __init__(self, loan: Loan, itemsize: int) -> None:
        self.loan = loan
        self.__array_interface__ = {
            "version": 3,
            "data": (loan.address, False),
            "typestr": f"|V{itemsize}",
            "shape": tuple(loan.sizes),
            "strides": tuple(stride * itemsize for stride in loan.strides),
        }


class Library(Arrays):
    allocators = (
        (np, "empty", False),
        (np, "empty_like", False),
        (np, "zeros", True),
        (np, "zeros_like", True),
    )

    def take(self, loan: Loan, on_gpu: bool) -> Any:
        dtype = dtype_of(loan.dtype)
        if 0 in loan.sizes:
            return np.ndarray(loan.sizes, dtype)
        return np.asarray(_Memory(loan, dtype.itemsize)).view(dtype)

    def give(self, answer: int, array: Any) -> None:
        array = np.require(
            array, array.dtype.newbyteorder("="), ["ALIGNED", "WRITEABLE", "ENSUREARRAY"]
        )
        if any(stride % array.itemsize for stride in array.strides):
            array = array.copy()
        if array.dtype.type.__module__ == "ml_dtypes":
            self.engine.give(
                answer, array.view(f"u{array.itemsize}").__dlpack__(), array.dtype.name
            )
        else:
            self.engine.give(answer, array.__dlpack__())

    def is_array(self, value: object) -> bool:
        return isinstance(value, np.ndarray | np.generic) and not isinstance(
            value, np.ma.MaskedArray
        )

    def dtype(self, name: str) -> object:
        return dtype_of(name)

    def device(self, name: str) -> object:
        return name

    def generator(self, seed: int, on_gpu: bool) -> object:
        return np.random.default_rng(seed)

    def address(self, array: Any) -> int | None:
        return array.ctypes.data if isinstance(array, np.ndarray) and array.size else None

    def bits(self, array: Any) -> Any:
        return array.tobytes()

    def has_bits(self, array: Any, bits: Any) -> bool:
        return bool(array.tobytes() == bits)

    def guard(self, array: Any, allocate: Callable[[int, bool], Loan | None], clear: bool) -> Any:
        is_plain = type(array) is np.ndarray and array.dtype.kind in "biufc"
        loan = allocate(array.nbytes, False) if is_plain else None
        if loan is None:
            return array
        guarded: Any = np.ndarray(
            array.shape, array.dtype, self.take(loan, False), 0, array.strides
        )
        if clear:
            guarded.fill(0)
        return guarded
