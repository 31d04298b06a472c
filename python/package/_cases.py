"""Saved cases, as Python's arrays and as Python's source. docs/checking.md gives their format."""

import importlib
import itertools
import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_MOST_SPELLED = 48
_BOUNDARY = 256  # Bytes, from which a misalignment counts.


def _number(text: str, dtype: str) -> complex:
    if "," in text:
        return complex(*(_number(part, "float64").real for part in text.split(",")))
    if dtype == "bool":
        return text in ("1", "true")
    return int(text) if "int" in dtype else float(text.partition(":")[0])


def _elements(tensor: dict[str, Any]) -> list[complex]:
    if "values" not in tensor:
        return [0] * math.prod(tensor["sizes"])
    runs = (item.partition("*") for item in tensor["values"].split())
    return [
        each
        for text, _, count in runs
        for each in [_number(text, tensor["dtype"])] * int(count or 1)
    ]


def _is_dense(tensor: dict[str, Any]) -> bool:
    sizes = tensor["sizes"]
    strides_fit = all(
        size == 1 or stride == math.prod(sizes[d + 1 :])
        for d, (size, stride) in enumerate(zip(sizes, tensor["strides"], strict=True))
    )
    return 0 in sizes or (strides_fit and not tensor.get("misalignment"))


def _numpy_array(tensor: dict[str, Any]) -> Any:
    import numpy as np
    from thaw_host.numpy_arrays import dtype_of

    dtype = dtype_of(tensor["dtype"])
    values = np.array(_elements(tensor), dtype).reshape(tensor["sizes"])
    if _is_dense(tensor):
        return values
    reaches = [
        (size - 1) * stride * dtype.itemsize
        for size, stride in zip(tensor["sizes"], tensor["strides"], strict=True)
    ]
    memory = np.zeros(sum(map(abs, reaches)) + 2 * _BOUNDARY + dtype.itemsize, np.uint8)
    first = (
        -memory.ctypes.data % _BOUNDARY
        + tensor.get("misalignment", 0) * dtype.itemsize
        - sum(each for each in reaches if each < 0)
    )
    array: Any = np.ndarray(
        values.shape,
        dtype,
        memory,
        first,
        [stride * dtype.itemsize for stride in tensor["strides"]],
    )
    array[...] = values
    return array


def _torch_tensor(tensor: dict[str, Any], device: str) -> Any:
    torch = importlib.import_module("torch")
    sizes, strides, offset = tensor["sizes"], tensor["strides"], tensor.get("misalignment", 0)
    values = torch.tensor(
        _elements(tensor), dtype=getattr(torch, tensor["dtype"]), device=device
    ).reshape(sizes)
    if _is_dense(tensor) or min(strides, default=0) < 0:
        return values
    memory = values.new_zeros(
        offset + 1 + sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True))
    )
    once = tuple(slice(1) if stride == 0 else slice(None) for stride in strides)
    view = memory.as_strided(sizes, strides, offset)
    view[once] = values[once]
    return view


def _argument(value: Any, arrays: str, device: str) -> Any:
    if isinstance(value, str):
        return _number(value, "float64")
    if isinstance(value, list):
        return [_argument(each, arrays, device) for each in value]
    if not isinstance(value, dict):
        return value
    if "text" in value:
        return value["text"]
    array = _torch_tensor(value, device) if arrays == "torch" else _numpy_array(value)
    if arrays == "jax":
        jax = importlib.import_module("jax")
        array = jax.device_put(array, jax.devices(device)[0])
    if "members" not in value:
        return array
    ends = [0, *itertools.accumulate(map(math.prod, value["members"]))]
    return [array[ends[i] : ends[i + 1]].reshape(sizes) for i, sizes in enumerate(value["members"])]


def _read(path: str | os.PathLike[str]) -> dict[str, Any]:
    case: dict[str, Any] = json.loads(Path(path).read_bytes())
    if not isinstance(case, dict) or case.get("format", 1) != 1 or "arguments" not in case:
        raise ValueError(f"{os.fspath(path)} is not a saved case of format 1")
    return case


def load_case(path: str | os.PathLike[str], arrays: str = "numpy") -> tuple[Any, ...]:
    """The arguments of a saved case, in order, with their exact values and their strides.

    `arrays` is "numpy", "torch" or "jax". The last two are on the case's device.
    """
    if arrays not in ("numpy", "torch", "jax"):
        raise ValueError(f"arrays must be 'numpy', 'torch' or 'jax', got {arrays!r}")
    case = _read(path)
    return tuple(_argument(value, arrays, case["backend"]) for value in case["arguments"].values())


def _spell_number(x: Any) -> str:
    if isinstance(x, complex):
        return f"complex({_spell_number(x.real)}, {_spell_number(x.imag)})"
    return f'float("{x}")' if isinstance(x, float) and not math.isfinite(x) else repr(x)


def _spell_nested(elements: Sequence[complex], sizes: Sequence[int]) -> str:
    if not sizes:
        return _spell_number(elements[0])
    step = len(elements) // sizes[0]
    return (
        "["
        + ", ".join(
            _spell_nested(elements[i : i + step], sizes[1:]) for i in range(0, len(elements), step)
        )
        + "]"
    )


def _spell(value: Any, arrays: str, device: str) -> str | None:
    """None for what only `load_case` can make."""
    if not isinstance(value, dict) or "text" in value:
        return _spell_number(_argument(value, arrays, device))
    sizes, dtype = value["sizes"], value["dtype"]
    is_foreign = arrays == "numpy" and dtype.startswith(("bfloat", "float8"))
    if math.prod(sizes) > _MOST_SPELLED or not _is_dense(value) or "members" in value or is_foreign:
        return None
    module = {"numpy": "np", "jax": "jnp"}.get(arrays, arrays)
    rest = f"dtype={module}.{dtype}" + (
        ', device="cuda"' if arrays == "torch" and device == "cuda" else ""
    )
    if 0 in sizes:
        return f"{module}.zeros({tuple(sizes)}, {rest})"
    maker = "tensor" if arrays == "torch" else "array"
    return f"{module}.{maker}({_spell_nested(_elements(value), sizes)}, {rest})"


def spell_arguments(path: str, arrays: str) -> str:
    """Statements that give each argument of the case to a variable of its name."""
    case = _read(path)
    spelled = {
        name: _spell(value, arrays, case["backend"]) for name, value in case["arguments"].items()
    }
    if None in spelled.values():
        lines = [
            "import thaw",
            *["import torch"] * (arrays == "torch"),
            f"[{', '.join(spelled)}] = thaw.load_case({path!r}, {arrays!r})",
        ]
    else:
        lines = [
            {"numpy": "import numpy as np", "jax": "import jax.numpy as jnp"}.get(
                arrays, "import torch"
            )
        ]
        lines += [f"{name} = {text}" for name, text in spelled.items()]
    if "row_seed" in case:
        lines.append("# The fault shows only after earlier calls with other arguments.")
    return "\n".join(lines)
