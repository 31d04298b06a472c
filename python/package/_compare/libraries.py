"""What `compare` does with arrays and functions, for each library."""

import contextlib
import copy
import functools
import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from .facts import Code, is_inexact

type Function = Callable[..., Any]


def _wide(dtype: str) -> str:
    return "complex128" if "complex" in dtype else "float64" if "float" in dtype else dtype


class NumPy:
    def __init__(self, backend: str) -> None:
        self.backend = backend

    def dtype_of(self, array: Any) -> str:
        return str(array.dtype.name)

    def make(self, values: Any, dtype: str) -> Any:
        from thaw_host.numpy_arrays import dtype_of

        return np.asarray(values).astype(dtype_of(dtype))

    def read(self, array: Any) -> Any:
        """A copy of its values, in a dtype of NumPy's own."""
        values = np.array(array)
        return values.astype(np.float32) if values.dtype.type.__module__ == "ml_dtypes" else values

    def copy(self, array: Any) -> Any:
        return array.copy()

    def where(self, condition: Any, value: float, other: Any, dtype: str) -> Any:
        return self.make(np.where(condition, value, other), dtype)

    def decode(self, array: Any, code: Code, wide: bool = False) -> Any:
        dtype = _wide(code.dtype) if wide else code.dtype
        if code.other is None:
            return self.where(array == -1, code.marked, array, dtype)
        return self.where(array, code.marked, code.other, dtype)

    def widen(self, array: Any) -> Any:
        return self.make(self.read(array), _wide(self.dtype_of(array)))

    def calling(self, wide: bool = False) -> contextlib.AbstractContextManager[object]:
        """With `wide`, what a function makes for itself is in float64 too."""
        return contextlib.nullcontext()

    def in_float64(self, function: Function) -> Function:
        return function

    def parameters(self, function: Function) -> dict[str, Any]:
        """Those of a module."""
        return {}

    def pull_back(
        self,
        forward: Callable[[list[Any]], list[Any]],
        inputs: list[Any],
        parameters: list[Any],
        cotangents: Sequence[Any],
    ) -> list[Any]:
        """A gradient, or None, for each input and then for each parameter."""
        raise TypeError("gradients=True needs PyTorch or JAX; NumPy has no backward pass")


class Torch(NumPy):
    def __init__(self, backend: str) -> None:
        super().__init__(backend)
        self._torch: Any = importlib.import_module("torch")

    def dtype_of(self, array: Any) -> str:
        return str(array.dtype).removeprefix("torch.")

    def make(self, values: Any, dtype: str) -> Any:
        return (
            self._torch.from_numpy(np.array(values))
            .to(self.backend)
            .to(getattr(self._torch, dtype))
        )

    def read(self, array: Any) -> Any:
        is_narrow = array.is_floating_point() and array.element_size() < 4
        return (array.float() if is_narrow else array).numpy(force=True).copy()

    def copy(self, array: Any) -> Any:
        return array.clone()

    def where(self, condition: Any, value: float, other: Any, dtype: str) -> Any:
        full = condition.new_full((), value, dtype=getattr(self._torch, dtype))
        return self._torch.where(condition, full, other)

    def widen(self, array: Any) -> Any:
        return array.to(getattr(self._torch, _wide(self.dtype_of(array))), copy=True)

    @contextlib.contextmanager
    def calling(self, wide: bool = False) -> Iterator[None]:
        usual = self._torch.get_default_dtype()
        self._torch.set_default_dtype(self._torch.float64 if wide else usual)
        try:
            with self._torch.no_grad():
                yield
        finally:
            self._torch.set_default_dtype(usual)

    def _module_of(self, function: Function) -> Any:
        owner = getattr(function, "__self__", function)
        return owner if isinstance(owner, self._torch.nn.Module) else None

    def in_float64(self, function: Function) -> Function:
        module = self._module_of(function)
        if module is None:
            return function
        wide: Function = copy.deepcopy(module).double()
        return wide if module is function else getattr(wide, function.__name__)

    def parameters(self, function: Function) -> dict[str, Any]:
        module = self._module_of(function)
        named = () if module is None else module.named_parameters()
        return {name.removeprefix("_orig_mod."): each for name, each in named}

    def pull_back(
        self,
        forward: Callable[[list[Any]], list[Any]],
        inputs: list[Any],
        parameters: list[Any],
        cotangents: Sequence[Any],
    ) -> list[Any]:
        torch = self._torch
        # A check's guards and its stream are those of this thread.
        with torch.enable_grad(), torch.autograd.set_multithreading_enabled(False):
            leaves = [each.detach().requires_grad_() for each in inputs]
            pairs = [
                pair
                for pair in zip(forward(leaves), cotangents, strict=True)
                if pair[0].requires_grad
            ]
            if not pairs:
                return [None] * (len(leaves) + len(parameters))
            results, given = zip(*pairs, strict=True)
            return list(torch.autograd.grad(results, leaves + parameters, given, allow_unused=True))


class Jax(NumPy):
    def __init__(self, backend: str) -> None:
        super().__init__(backend)
        self._jax: Any = importlib.import_module("jax")

    def make(self, values: Any, dtype: str) -> Any:
        with self.calling(wide=dtype == _wide(dtype) and dtype.endswith(("64", "128"))):
            return self._jax.device_put(
                super().make(values, dtype), self._jax.devices(self.backend)[0]
            )

    def calling(self, wide: bool = False) -> contextlib.AbstractContextManager[object]:
        return self._jax.enable_x64(True) if wide else contextlib.nullcontext()

    def pull_back(
        self,
        forward: Callable[[list[Any]], list[Any]],
        inputs: list[Any],
        parameters: list[Any],
        cotangents: Sequence[Any],
    ) -> list[Any]:
        return list(self._jax.vjp(forward, inputs)[1](list(cotangents))[0])


@functools.cache
def library(name: str, backend: str) -> NumPy:
    return {"numpy": NumPy, "torch": Torch, "jax": Jax}[name](backend)


def is_differentiable(arrays: NumPy, value: Any) -> bool:
    return hasattr(value, "dtype") and is_inexact(arrays.dtype_of(value))
