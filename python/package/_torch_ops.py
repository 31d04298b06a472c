"""A loaded library's ops as those of torch.library."""

import functools
import re
from collections.abc import Callable
from typing import Any

import torch

from ._shapes import Call, Outline

_libraries: dict[str, tuple[str, Any]] = {}  # By namespace. An op lasts as long as its library.


def _row(op: Outline, arguments: dict[str, Any]) -> str:
    if op["promotes"]:
        operands = [arguments[each["name"]] for each in op["arguments"] if each["is_operand"]]
        operands = [each for each in operands if each is not None]
        # Each stands for its dtype and for whether it has dimensions, which is all that counts.
        stand_ins = [
            each.new_empty([1] * min(each.dim(), 1)) if isinstance(each, torch.Tensor) else each
            for each in operands
        ]
        dtype = functools.reduce(torch.mul, stand_ins).dtype
        return (
            "float32"
            if op["promotes_to_float"] and not dtype.is_floating_point
            else str(dtype).removeprefix("torch.")
        )
    for argument in op["arguments"]:
        value = arguments[argument["name"]]
        value = value[0] if isinstance(value, list) and value else value
        if argument["chooses_row"] and isinstance(value, torch.Tensor | torch.dtype):
            return str(getattr(value, "dtype", value)).removeprefix("torch.")
    return str(op["usual_dtype"])


def _fake_results(op: Outline, arguments: dict[str, Any]) -> list[Any]:
    call, row = Call(op, arguments), _row(op, arguments)
    devices = [each.device for each in call.tensors()] + [
        each for each in arguments.values() if isinstance(each, torch.device)
    ]
    device = next((each for each in devices if each.type != "cpu"), "cpu")
    results = []
    for result in op["results"]:
        if row not in result["dtypes"]:
            raise RuntimeError(f"{op['full_name']} has no kernel for {row}")
        dtype = arguments.get(result["dtype_argument"]) or getattr(torch, result["dtypes"][row])
        results.append(
            torch.empty(
                call.shape_of(result), dtype=dtype, device="cpu" if result["number"] else device
            )
        )
    return results


def _schema(op: Outline) -> str:
    """torch.compile takes only tensors as results, and none that is an argument."""
    heading = op["schema"].rpartition("->")[0]
    return re.sub(r"\s+", " ", heading) + f"-> ({', '.join(['Tensor'] * len(op['results']))})"


def _define(library: Any, op: Outline, function: Callable[..., Any]) -> None:
    schema = torch._C.parse_schema(_schema(op))
    count = len(op["results"])

    def as_returned(results: list[Any]) -> Any:
        return None if count == 0 else results[0] if count == 1 else tuple(results)

    def kernel(*positional: Any, **keywords: Any) -> Any:
        with torch.no_grad():
            returned = function(*positional, **keywords)
        results = list(returned) if count > 1 else [returned][:count]
        # An elementwise result follows its inputs' layout, which the fake one does not.
        return as_returned(
            [
                (each if isinstance(each, torch.Tensor) else torch.from_dlpack(each)).contiguous()
                for each in results
            ]
        )

    def fake(*positional: Any, **keywords: Any) -> Any:
        arguments = {each.name: each.default_value for each in schema.arguments}
        arguments |= dict(zip(arguments, positional, strict=False)) | keywords
        return as_returned(_fake_results(op, arguments))

    def refuse_backward(*_: Any) -> Any:
        raise RuntimeError(
            f"{op['full_name']} has no backward pass; "
            "give it one with torch.library.register_autograd"
        )

    name = f"{library.ns}::{op['full_name']}"
    tags = (
        (torch.Tag.nondeterministic_seeded,)
        if op["kind"] == "random" or "Generator" in op["schema"]
        else ()
    )
    library.define(_schema(op), tags=tags)
    library.impl(op["full_name"], kernel, "CompositeExplicitAutograd")
    torch.library.register_fake(name, fake, lib=library)
    # Otherwise PyTorch would only warn, and leave this op out of the gradient.
    if (
        count > 0
        and not schema.is_mutable
        and not any(each.kwarg_only and "Tensor" in str(each.type) for each in schema.arguments)
    ):
        torch.library.register_autograd(name, refuse_backward, lib=library)


def register(namespace: str, outline: Outline, functions: dict[str, Callable[..., Any]]) -> Any:
    plugin, library = _libraries.get(namespace, (outline["plugin"], None))
    if plugin != outline["plugin"]:
        raise ValueError(
            f"torch.ops.{namespace} has other ops of thaw's already; choose another namespace"
        )
    if library is None:
        library = torch.library.Library(namespace, "FRAGMENT")
        for op in outline["ops"]:
            if not op["forwards"] and op["name"] in functions:
                _define(library, op, functions[op["name"]])
        _libraries[namespace] = (plugin, library)
    return getattr(torch.ops, namespace)
