"""What a report of `compare` says besides the command's table."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import _yaml
from .._core import Error
from .._declarations import Declarations
from .._report import Report
from . import declaration
from .calls import is_free_name
from .declaration import Op
from .inference import Inference

type Function = Callable[..., Any]

_SHOWN = ("shapes", "capacity", "requires", "domain", "typical", "structure")


def _name_of(function: Function) -> str | None:
    name = getattr(function, "__name__", type(function).__name__)
    return name if isinstance(name, str) and name.isascii() and name.isidentifier() else None


def op_name(old: Function, new: Function) -> str:
    names = (str(_name_of(each) or "").strip("_")[:80] for each in (new, old))
    return next(
        (name for name in names if name and is_free_name(name) and name not in ("old", "partial")),
        "kernel",
    )


def _home_of(function: Function) -> tuple[Any, str] | None:
    """The module that has it under its own name."""
    module, name = sys.modules.get(getattr(function, "__module__", None) or ""), _name_of(function)
    return (module, name) if name and getattr(module, name, None) is function else None


def spell_calls(
    old: Function, new: Function, inferred: Inference, is_backward: bool, shows_inputs: bool
) -> str:
    names = [
        home[1]
        if (home := _home_of(each))
        and getattr(home[0], "__name__", "").partition(".")[0] not in ("numpy", "torch", "jax")
        else role
        for each, role in ((old, "old"), (new, "new"))
    ]
    example, inputs = inferred.example, ", ".join(inferred.plan.inputs)
    call = f"f({example.spell_arguments()})"
    lines = [f"# Take {name} from the example." for name in inferred.plan.fixed]
    module = {"numpy": "np", "jax": "jnp"}.get(example.library, "torch")
    for name, code in inferred.plan.codes.items():
        parts = (
            f"{name} == -1, {code.marked}, {name}"
            if code.other is None
            else f'{name}, {code.marked}, float("{code.other}")'
        )
        cast = "to" if module == "torch" else "astype"
        lines += [f"import {'jax.numpy' if module == 'jnp' else example.library} as {module}"] * (
            module != "torch"
        )
        lines.append(f"{name} = {module}.where({parts}).{cast}({module}.{code.dtype})")
    if is_backward:
        given = list(declaration.cotangents(inferred))
        cotangents = given[0] if len(given) == 1 else f"({', '.join(given)})"
        if example.library == "jax":
            lines.append("import jax")
            call = f"jax.vjp(lambda {inputs}: {call}, {inputs})[1]({cotangents})"
        else:
            lines += [f"{name}.requires_grad_()" for name in inferred.plan.inputs]
            wanted = [
                *inferred.plan.inputs,
                *(f"f.get_parameter({name!r})" for name in inferred.plan.parameters),
            ]
            call = f"torch.autograd.grad({call}, [{', '.join(wanted)}], {cotangents})"
    lines.append(f"for f in {'old, new' if names[0] == names[1] else ', '.join(names)}:")
    if written := sorted(inferred.written):
        copy = "clone" if example.library == "torch" else "copy"
        lines[-1:-1] = [f"{name}_before = {name}" for name in written]
        lines += [f"    {name} = {name}_before.{copy}()" for name in written]
    return "\n".join(
        [*lines, f"    print({', '.join([call, *(inferred.likes if shows_inputs else written)])})"]
    )


def heading(op: Op, inferred: Inference) -> str:
    lines = [
        f"Inferred {op['func']}",
        *_yaml.dump({key: op[key] for key in _SHOWN if key in op}).splitlines(),
        *inferred.notes,
    ]
    return "\n  ".join(lines) + "\n\n"


def advice(report: Report, layouts: bool) -> str:
    is_of_layout = any(
        re.search(r"strides|misaligned|transposed|offset", f"{each.call} {each.settings}")
        for each in report.findings
    )
    return (
        "If the new kernel is meant only for contiguous arrays, pass layouts=False.\n"
        if layouts and is_of_layout
        else ""
    )


def explain(error: Error, file: Path) -> Error:
    return Declarations([], file.read_text("utf-8")).explain(
        Error(str(error).replace(str(file), "-"))
    )


def for_editing(ops: list[Op], old: Function, new: Function, inferred: Inference) -> str:
    """With the functions' own names, where they have any and take the schema's arguments."""
    missing: dict[str, None] = {}

    def target(name: str) -> str:
        side, _, direction = name.partition("_")
        home = _home_of(new if side == "new" else old)
        if (
            home is None
            or direction == "backward"
            or inferred.plan.fixed
            or inferred.plan.codes
            or not inferred.example.is_flat()
        ):
            name = ("new" if side == "new" else "old") + "_backward" * (direction == "backward")
            missing[name] = None
            return f"kernels.py:{name}"
        module, name = home
        path = getattr(module, "__file__", None)
        if module.__name__ == "__main__" and path is None:  # A notebook.
            missing[name] = None
            return f"kernels.py:{name}"
        if path is None or "-packages/" in path or getattr(module, "__package__", None):
            return f"{module.__name__}:{name}"
        return f"{Path(path).absolute()}:{name}"

    text = _yaml.dump(
        {"namespace": declaration.NAMESPACE, "ops": [declaration.rebind(op, target) for op in ops]}
    )
    notes = [
        "Inferred by thaw.compare. Edit it, and give it to `thaw check`.",
        *(f"{note[0].upper()}{note[1:]}." for note in inferred.notes),
    ]
    if missing:
        notes.append(f"Write {' and '.join(missing)} in kernels.py, with the arguments of `func`.")
    return "".join(f"# {note}\n" for note in notes) + text
