"""An example call, taken apart into what a declaration can name and what stays as it is."""

import collections
import dataclasses
import inspect
import math
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

# What a declaration would refuse as a name, or take for something else.
_TAKEN = re.compile(
    r"(grad_|thaw_|dtype_|_).*|out\d*|rng|ctx|workspace|inf|nan|pi|true|false|Tensor|errno|std(in|out|err)|NULL|EOF|.*_t|"
    r"align(as|of)|asm|auto|bit(and|or)|bool|case|catch|char|compl|concept|const|default|delete|do|double|enum|"
    r"explicit|export|extern|float|friend|goto|inline|int|long|mutable|namespace|new|operator|private|protected|"
    r"public|register|requires|short|signed|sizeof|static|struct|switch|template|this|throw|typedef|typeid|"
    r"typename|union|unsigned|using|virtual|void|volatile|xor"
)
_ARRAY_CLASSES = {"numpy": "ndarray", "torch": "Tensor", "jax": "Array"}


def is_free_name(name: str) -> bool:
    return not _TAKEN.fullmatch(name)


def library_of(value: object) -> str | None:
    """None if it is no array."""
    for library, name in _ARRAY_CLASSES.items():
        if library in sys.modules and isinstance(value, getattr(sys.modules[library], name)):
            return library
    return None


def _device_of(array: Any) -> str:
    if library_of(array) == "jax":
        device = next(iter(array.devices()))
        return f"cuda:{device.id}" if device.platform == "gpu" else str(device.platform)
    return str(getattr(array, "device", "cpu"))


def map_leaves(function: Callable[[Any], Any], tree: Any) -> Any:
    if isinstance(tree, tuple) and hasattr(tree, "_make"):
        return tree._make(map_leaves(function, each) for each in tree)
    if type(tree) in (tuple, list):
        return type(tree)(map_leaves(function, each) for each in tree)
    if type(tree) in (dict, collections.OrderedDict):
        return type(tree)((key, map_leaves(function, each)) for key, each in tree.items())
    return function(tree)


def _entries(returned: Any, key: str | None = None) -> list[tuple[str | None, Any]]:
    if isinstance(returned, Mapping):
        return [
            entry
            for name in sorted(returned, key=str)
            for entry in _entries(returned[name], repr(name))
        ]
    if isinstance(returned, tuple | list):
        return [entry for each in returned for entry in _entries(each, key)]
    return [(key, returned)]


def results_of(returned: Any) -> list[Any]:
    return [each for _, each in _entries(returned) if each is not None]


def places_of(returned: Any) -> list[tuple[int, str | None]]:
    """The number of each result, counting every None, and its key if it is in a dict."""
    return [
        (place, key) for place, (key, each) in enumerate(_entries(returned)) if each is not None
    ]


def _check_is_plain(array: Any) -> None:
    kind = type(array).__name__
    is_sparse = library_of(array) == "torch" and str(array.layout) != "torch.strided"
    if is_sparse or kind == "MaskedArray" or getattr(array.dtype, "kind", "f") in "OSUMm":
        got = f"a {'sparse ' * is_sparse}{kind} of {array.dtype}"
        raise TypeError(f"compare: an example must be a plain array of numbers, got {got}")


@dataclasses.dataclass(frozen=True)
class Slot:
    """Where an argument of the declaration goes."""

    name: str

    def __repr__(self) -> str:
        return self.name


def _parameter_names(function: Callable[..., Any]) -> list[str]:
    try:
        parameters = inspect.signature(getattr(function, "forward", function)).parameters.values()
    except (TypeError, ValueError):  # Most built-in functions have none.
        return []
    return [
        each.name
        for each in parameters
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
    ]


class Example:
    def __init__(
        self, old: Callable[..., Any], positional: Sequence[Any], keywords: Mapping[str, Any]
    ) -> None:
        leaves: list[Any] = []
        map_leaves(leaves.append, (list(positional), dict(keywords)))
        arrays = [each for each in leaves if library_of(each)]
        if not arrays:
            raise TypeError(
                "compare: at least one example must be an array of NumPy, PyTorch or JAX"
            )
        for each in arrays:
            _check_is_plain(each)
        leader = next((each for each in arrays if _device_of(each) != "cpu"), arrays[0])
        self.library = str(library_of(leader))
        device = _device_of(leader)
        if device not in ("cpu", "cuda:0"):
            raise ValueError(
                f"compare: the examples must be on the CPU or on the first GPU, not on {device}; "
                "CUDA_VISIBLE_DEVICES chooses the first"
            )
        self.backend = device.partition(":")[0]
        # The examples of the declaration's arguments, by name.
        self.values: dict[str, Any] = {}
        self.wants_gradient: set[str] = set()
        self.whole_numbers = {each for each in leaves if type(each) is int}

        def lift(value: Any, name: str, is_top: bool = True) -> Any:
            is_array = library_of(value) == self.library and _device_of(value) == device
            is_number = type(value) is bool or (
                type(value) in (int, float) and abs(value) < 2**53 and math.isfinite(value)
            )
            if not is_array and not (is_number and is_top):
                return map_leaves(lambda each: lift(each, name, False), value) if is_top else value
            slot = Slot(self._new_name(name))
            if getattr(value, "requires_grad", False):
                self.wants_gradient.add(slot.name)
                value = value.detach()
            self.values[slot.name] = value
            return slot

        names = _parameter_names(old)
        names += ["xyzw"[i] if i < 4 else f"x{i}" for i in range(len(names), len(positional))]
        self._positional = [
            lift(value, name) for value, name in zip(positional, names, strict=False)
        ]
        self._keywords = {name: lift(value, name) for name, value in keywords.items()}

    def _new_name(self, wish: str) -> str:
        stem = wish if wish.isascii() and wish.isidentifier() else "x"
        stem = stem if is_free_name(stem) else f"the_{stem.strip('_')}_"
        return next(
            name
            for n in range(len(self.values) + 1)
            if (name := f"{stem}{n or ''}") not in self.values
        )

    def arrays(self) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if library_of(value)}

    def is_flat(self) -> bool:
        """Whether the functions take the declaration's arguments, and no others."""
        return not self._keywords and all(isinstance(each, Slot) for each in self._positional)

    def call(self, function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
        def fill(leaf: Any) -> Any:
            return values[leaf.name] if isinstance(leaf, Slot) else leaf

        return function(*map_leaves(fill, self._positional), **map_leaves(fill, self._keywords))

    def spell_arguments(self) -> str:
        return ", ".join(
            [
                *map(repr, self._positional),
                *(f"{name}={value!r}" for name, value in self._keywords.items()),
            ]
        )
