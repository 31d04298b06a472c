"""Writes what was inferred as a declaration."""

import copy
import math
from collections.abc import Callable, Mapping
from typing import Any

from .._nursery import MODULE
from .facts import Result, is_inexact
from .inference import Inference

type Op = dict[str, Any]

NAMESPACE = "compare"
_GREATEST = {"float16": 65504, "float8_e4m3fn": 448, "float8_e5m2": 57344}


def _result_names(count: int) -> list[str]:
    return ["out"] if count == 1 else [f"out{i}" for i in range(count)]


def row_dtype(inferred: Inference) -> str:
    dtypes = [like.dtype for like in inferred.likes.values()]
    return next(filter(is_inexact, dtypes), dtypes[0])


def _parameters(inferred: Inference) -> list[str]:
    parameters: list[str] = []
    for name, value in inferred.example.values.items():
        if name in inferred.written:
            number = sum("!" in each for each in parameters)
            parameters.append(f"Tensor({chr(ord('a') + number % 26) * (number // 26 + 1)}!) {name}")
        elif name not in inferred.plan.fixed:
            parameters.append(
                f"{'Tensor' if name in inferred.likes else type(value).__name__} {name}"
            )
    return parameters


def _tidy(op: Op) -> Op:
    return {key: value for key, value in op.items() if value}


def _bindings(inferred: Inference, suffix: str, contiguous: bool) -> Op:
    def binding(side: str) -> Op:
        library = inferred.example.library
        return _tidy(
            {
                "python": f"{MODULE}:{side}_{suffix}",
                "arrays": library != "numpy" and library,
                "contiguous": contiguous and side != "truth",
            }
        )

    return {
        "reference": inferred.has_truth and binding("truth"),
        "contract": "like_legacy",
        "dispatch": {
            inferred.example.backend.upper(): {"legacy": binding("old"), "native": binding("new")}
        },
    }


def forward(inferred: Inference, name: str, contiguous: bool) -> Op:
    likes, sizes, row = inferred.likes, inferred.sizes, row_dtype(inferred)
    results = dict(
        zip(_result_names(len(inferred.outcome.results)), inferred.outcome.results, strict=True)
    )
    numbers = {
        key: value
        for key, value in inferred.example.values.items()
        if type(value) in (bool, int, float)
    }
    returns = "Tensor" if len(results) == 1 else f"({', '.join(['Tensor'] * len(results))})"
    tensors: dict[str, Any] = {**likes, **results}
    largest = max(likes, key=lambda each: math.prod(likes[each].shape))
    return _tidy(
        {
            "func": f"{name}({', '.join(_parameters(inferred))}) -> {returns}",
            "dtypes": [row],
            "types": {key: each.dtype for key, each in tensors.items() if each.dtype != row},
            "shapes": {key: sizes.declared(key) for key in likes}
            | dict(zip(results, sizes.results, strict=True)),
            "capacity": dict.fromkeys(sizes.decided, f"{largest}.numel"),
            "requires": [
                f"fmod({key}, {symbol.step}) == 0"
                for key, symbol in sizes.symbols.items()
                if symbol.step > 1
            ]
            + [
                key if value else f"!{key}" for key, value in numbers.items() if type(value) is bool
            ],
            "domain": {key: [symbol.low, symbol.high] for key, symbol in sizes.symbols.items()}
            | inferred.domain
            | {key: [value, value] for key, value in numbers.items() if type(value) is not bool},
            "typical": {
                key: [like.low, like.high] for key, like in likes.items() if is_inexact(like.dtype)
            },
            "structure": {
                key: list(like.structure) for key, like in likes.items() if like.structure
            },
            "sizes": sizes.symbols
            and [{key: symbol.example for key, symbol in sizes.symbols.items()}],
            **_bindings(inferred, "forward", contiguous),
        }
    )


def cotangents(inferred: Inference) -> dict[str, str]:
    """The backward pass's further arguments, each with the result that it is the gradient of."""
    results = zip(
        _result_names(len(inferred.outcome.results)), inferred.outcome.results, strict=True
    )
    return {f"grad_{name}": name for name, result in results if is_inexact(result.dtype)}


def backward(inferred: Inference, op: Op, parameters: list[Result], contiguous: bool) -> Op:
    """`op` is the forward one."""
    op = copy.deepcopy(op)
    [row] = op["dtypes"]
    shapes, types, given = op["shapes"], op.pop("types", {}), cotangents(inferred)
    sources = given | {f"grad_{name}": name for name in inferred.plan.inputs}
    weights = {
        "grad_" + name.replace(".", "_") + "_": each
        for name, each in zip(inferred.plan.parameters, parameters, strict=True)
    }
    dtypes = {
        name: types.get(source, row)
        for name, source in ({key: key for key in inferred.likes} | sources).items()
    }
    dtypes |= {name: each.dtype for name, each in weights.items()}
    results = [name for name in [*sources, *weights] if name not in given]
    arguments = [*_parameters(inferred), *(f"Tensor {name}" for name in given)]
    returns = ", ".join(f"Tensor {name}" for name in results)
    op["func"] = f"{op['func'].partition('(')[0]}_backward({', '.join(arguments)}) -> ({returns})"
    op["shapes"] = {name: shapes[name] for name in inferred.likes} | {
        name: shapes[source] for name, source in sources.items()
    }
    op["shapes"] |= {name: list(each.shape) for name, each in weights.items()}
    op["typical"] |= {name: [-1, 1] for name in given}
    # Nothing says how far an infinity spreads in a backward pass.
    for name in op["typical"]:
        most = _GREATEST.get(dtypes[name], 1e38)
        op.setdefault("domain", {}).setdefault(name, [-most, most])
    op = {
        "func": op["func"],
        "dtypes": [row],
        "types": {name: each for name, each in dtypes.items() if each != row},
        **op,
    }
    contract = op["contract"]
    return _tidy(op | _bindings(inferred, "backward", contiguous) | {"contract": contract})


def override(op: Op, changes: Mapping[str, Any]) -> Op:
    """A map is merged, a list is added to, and anything else is replaced."""
    for key, value in changes.items():
        if key != "contract" and isinstance(op.get(key), dict) and isinstance(value, Mapping):
            op[key] |= value
        elif key in ("requires", "sizes"):
            op[key] = [*op.get(key, []), *(value if isinstance(value, list | tuple) else [value])]
        else:
            op[key] = value
    # The example gives way to a domain.
    for name, ends in changes.get("domain", {}).items():
        op["requires"] = [each for each in op.get("requires", []) if each not in (name, f"!{name}")]
        example = op["sizes"][0] if op.get("sizes") else {}
        if name in example and all(isinstance(end, int | float) for end in ends):
            example[name] = int(min(max(example[name], ends[0]), ends[-1]))
    if "contract" in changes and "reference" in op:
        op.setdefault("legacy_contract", "any")
    return _tidy(op)


def rebind(op: Op, target: Callable[[str], str]) -> Op:
    """A copy whose bindings have other targets."""
    op = copy.deepcopy(op)
    for binding in [
        op.get("reference"),
        *(each for sides in op["dispatch"].values() for each in sides.values()),
    ]:
        if isinstance(binding, dict) and "python" in binding:
            binding["python"] = target(binding["python"].removeprefix(f"{MODULE}:"))
    return op
