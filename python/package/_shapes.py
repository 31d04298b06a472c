"""The shapes of an op's results, from its declaration, for sizes that may be PyTorch's symbols.

It reads what cli/check/outline.cc writes, and refuses nothing: the real call does that.
"""

import dataclasses
import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import torch

type Outline = dict[str, Any]


@dataclasses.dataclass
class _Ratio:
    """A number, exact as long as `top` is whole. `bottom` is positive."""

    top: Any
    bottom: Any = 1

    def floor(self) -> Any:
        if isinstance(self.top, float | torch.SymFloat):
            return math.floor(self.top / self.bottom)
        return self.top // self.bottom


def _divide(a: _Ratio, b: _Ratio) -> _Ratio:
    sign = -1 if b.top < 0 else 1
    return _Ratio(sign * a.top * b.bottom, sign * b.top * a.bottom)


def _aligned(combine: Callable[[Any, Any], Any]) -> Callable[[_Ratio, _Ratio], _Ratio]:
    return lambda a, b: _Ratio(combine(a.top * b.bottom, b.top * a.bottom), a.bottom * b.bottom)


def _comparison(holds: Callable[[Any, Any], Any]) -> Callable[[_Ratio, _Ratio], _Ratio]:
    return lambda a, b: _Ratio(1 if holds(a.top * b.bottom, b.top * a.bottom) else 0)


def _negate(a: _Ratio) -> _Ratio:
    return _Ratio(-a.top, a.bottom)


def _toward_zero(a: _Ratio) -> _Ratio:
    return _Ratio(a.floor() if a.top >= 0 else -_negate(a).floor())


def _multiply(a: _Ratio, b: _Ratio) -> _Ratio:
    return _Ratio(a.top * b.top, a.bottom * b.bottom)


_add, _subtract = _aligned(operator.add), _aligned(operator.sub)
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_BITWISE = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
_OPERATIONS: dict[tuple[str, int], Callable[..., _Ratio]] = {
    ("true", 0): lambda: _Ratio(1),
    ("false", 0): lambda: _Ratio(0),
    ("+", 1): lambda a: a,
    ("-", 1): _negate,
    ("!", 1): lambda a: _Ratio(1 if a.top == 0 else 0),
    ("abs", 1): lambda a: _Ratio(abs(a.top), a.bottom),
    ("floor", 1): lambda a: _Ratio(a.floor()),
    ("ceil", 1): lambda a: _Ratio(-_negate(a).floor()),
    ("trunc", 1): _toward_zero,
    ("round", 1): lambda a: _toward_zero(_add(a, _Ratio(-1 if a.top < 0 else 1, 2))),
    ("rint", 1): lambda a: _Ratio(round(a.top / a.bottom)),
    ("+", 2): _add,
    ("-", 2): _subtract,
    ("*", 2): _multiply,
    ("/", 2): _divide,
    ("fmod", 2): lambda a, b: _subtract(a, _multiply(_toward_zero(_divide(a, b)), b)),
    **{(name, 2): _aligned(torch.sym_min) for name in ("min", "fmin")},
    **{(name, 2): _aligned(torch.sym_max) for name in ("max", "fmax")},
    **{(name, 2): _comparison(holds) for name, holds in _COMPARISONS.items()},
}
_FOLDS = {
    "#sum": (_add, 0),
    "#prod": (_multiply, 1),
    "#min": (_OPERATIONS["min", 2], None),
    "#max": (_OPERATIONS["max", 2], None),
}


class Call:
    """One call's arguments, by name, and the shape symbols that they set."""

    def __init__(self, op: Outline, arguments: dict[str, Any]) -> None:
        self._op = op
        self._names = dict(arguments)
        self._groups: dict[str, list[Any]] = {}  # The sizes under `...` and `...D`.
        self._entries: dict[str, list[Any]] = {}  # The size at each entry of an argument's shape.
        for argument in op["arguments"]:
            name, value = argument["name"], arguments[argument["name"]]
            if argument["choices"] and value is not None:
                text = str(value).removeprefix("torch.")
                self._names[name] = [*argument["choices"], text].index(text)
            if argument["shape"] is not None:
                self._match(name, argument["shape"], value)
        for inference in op["inferences"]:
            if inference["symbol"] not in self._names and (
                inference["when"] is None or self._number(inference["when"]).top != 0
            ):
                size = _Ratio(self._entries[inference["argument"]][inference["entry"]])
                zero, one = self._number(inference["at_zero"]), self._number(inference["at_one"])
                self._names[inference["symbol"]] = _divide(
                    _subtract(size, zero), _subtract(one, zero)
                ).floor()

    def tensors(self) -> list[Any]:
        values = (self._names[each["name"]] for each in self._op["arguments"] if each["is_tensor"])
        return [
            each
            for value in values
            for each in (value if isinstance(value, list) else [value])
            if isinstance(each, torch.Tensor)
        ]

    def shape_of(self, result: Outline) -> list[Any]:
        if result["shape"] is None:
            return self._shape_by_kind()
        sizes = []
        for place, entry in enumerate(result["shape"]):
            if entry["is_variadic"] and entry["text"] in self._groups:
                sizes += self._groups[entry["text"]]
            elif place == 0 and result["decided"] is not None:
                sizes.append(
                    self._names.setdefault(
                        result["decided"], torch.library.get_ctx().new_dynamic_size()
                    )
                )
            else:
                sizes.append(self._number(entry["expression"] or ["#name", entry["text"]]).floor())
        if any(entry["on_axis"] for entry in result["shape"]):
            axis = self._names[self._op["axis"]] % len(sizes)
            sizes.insert(axis, sizes.pop())
        return sizes

    def _shape_by_kind(self) -> list[Any]:
        if self._op["kind"] == "custom":
            return []
        sizes = list(torch.broadcast_shapes(*(tensor.shape for tensor in self.tensors())))
        if self._op["kind"] != "reduction":
            return sizes
        named = self._names.get("dim")
        dims = [named] if isinstance(named, int) else named or range(len(sizes))
        reduced = {dim % max(len(sizes), 1) for dim in dims}
        return [
            1 if d in reduced else size
            for d, size in enumerate(sizes)
            if d not in reduced or self._names.get("keepdim")
        ]

    def _match(self, name: str, shape: list[Outline], value: Any) -> None:
        for tensor in value if isinstance(value, list) else [] if value is None else [value]:
            sizes = list(tensor.shape)
            if any(entry["on_axis"] for entry in shape):
                sizes.append(sizes.pop(self._names[self._op["axis"]]))
            self._entries[name] = []
            for place, entry in enumerate(shape):
                count = len(sizes) - (len(shape) - place - 1) if entry["is_variadic"] else 1
                taken, sizes = sizes[:count], sizes[count:]
                size = math.prod(taken)
                self._entries[name].append(size)
                if entry["is_variadic"]:
                    self._groups.setdefault(entry["text"], taken)
                if entry["by_member"]:
                    members = self._names.setdefault(entry["text"], [])
                    members += [size] * (len(members) < len(value))
                elif entry["expression"] is None:
                    self._names.setdefault(entry["text"], size)

    def _number(self, expression: list[Any]) -> _Ratio:
        value = self._value(expression)
        return (
            value
            if isinstance(value, _Ratio)
            else _Ratio(int(value) if isinstance(value, bool) else value)
        )

    def _value(self, expression: list[Any]) -> Any:
        number, value = self._number, self._value
        match expression:
            case ["#fraction", top, bottom]:
                return _Ratio(top, bottom)
            case ["#real", real]:
                return real
            case ["#name", name]:
                return self._names.get(name, 0)  # Only absent tensors have it.
            case ["#part", index]:
                return value(self._op["parts"][index])
            case ["[", items, index]:
                return value(items)[number(index).floor()]
            case [".numel", tensor]:
                return 0 if value(tensor) is None else value(tensor).numel()
            case [".dim", tensor]:
                return 0 if value(tensor) is None else value(tensor).dim()
            case [".size", items]:
                return len(value(items) or ())
            case [".size", tensor, dim]:
                return 0 if value(tensor) is None else value(tensor).size(number(dim).floor())
            case [".has_value", optional]:
                return value(optional) is not None
            case [".value_or", optional, other]:
                return value(other if value(optional) is None else optional)
            case ["?", condition, then, otherwise]:
                return value(then if number(condition).top != 0 else otherwise)
            case ["&&" | "||" as word, *operands]:
                return (all if word == "&&" else any)(number(each).top != 0 for each in operands)
            case [word, ["#name", index], first, end, term] if word in _FOLDS:
                terms = [] if _FOLDS[word][1] is None else [_Ratio(_FOLDS[word][1])]
                for self._names[index] in range(
                    -_negate(number(first)).floor(), -_negate(number(end)).floor()
                ):
                    terms.append(number(term))
                return functools.reduce(_FOLDS[word][0], terms)
        word, *operands = expression
        numbers = [number(each) for each in operands]
        if (word, len(numbers)) in _OPERATIONS:
            return _OPERATIONS[word, len(numbers)](*numbers)
        # The rest need the sizes' values, and so make PyTorch specialise on them.
        if word in _BITWISE:
            return _BITWISE[word](*(int(each.floor()) for each in numbers))
        if not hasattr(math, word):
            raise NotImplementedError(
                f"{self._op['full_name']}: a fake kernel cannot compute a size with {word}"
            )
        return getattr(math, word)(*(float(each.top / each.bottom) for each in numbers))
