"""thaw.compare: infers a declaration from two functions and an example, and checks it."""

import json
import math
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .. import _cases, _yaml
from .._check import as_flags, run_for_report
from .._core import Error
from .._nursery import Function, Nursery
from .._report import Record, Report
from . import declaration, wording
from .calls import Example
from .inference import Inference
from .probe import Probe

_MOST_SAVED = 1 << 19  # Elements of an example that is itself a case.
_TIMING_SECONDS = 4


def _save_example(nursery: Nursery, inferred: Inference, name: str, folder: Path) -> None:
    likes = inferred.likes
    if sum(math.prod(like.shape) for like in likes.values()) > _MOST_SAVED:
        return
    spelled = nursery.ask("spell_example", likes, patience=60)
    arguments = {
        key: value
        for key, value in inferred.example.values.items()
        if key not in inferred.plan.fixed
    }
    for key, like in likes.items():
        strides = [math.prod(like.shape[d + 1 :]) for d in range(len(like.shape))]
        arguments[key] = {
            "dtype": like.dtype,
            "sizes": like.shape,
            "strides": strides,
            "values": spelled[key],
        }
    row = {
        "namespace": declaration.NAMESPACE,
        "op": name,
        "backend": inferred.example.backend,
        "dtype": declaration.row_dtype(inferred),
    }
    (folder / "example.case.json").write_text(
        json.dumps({"format": 1, **row, "arguments": arguments})
    )


def _time(
    report: Report, inferred: Inference, flags: list[str], folder: Path, nursery: Nursery
) -> None:
    shapes = [like.shape for like in inferred.likes.values()] + inferred.outcome.shapes()
    size = max(map(math.prod, shapes))
    flags = [
        *flags,
        *as_flags({"max_size": max(size, 1), "layout": "contiguous", "seconds": _TIMING_SECONDS}),
    ]
    timed, text = run_for_report(["bench", *flags], folder, "", nursery.hand_over())
    report.timing = timed["results"]
    report.passed = not any(row["failures"] for row in timed["results"])
    points = [
        point
        for point in timed["results"][0]["points"]
        if point["numel"] == size and point.get("verified")
    ]
    report.speedup = (
        max(points, key=lambda point: point["threads"])["speedup"]
        if points and report.passed
        else None
    )
    report._text += f"\n{text}"


def compare(
    old: Callable[..., Any],
    new: Callable[..., Any],
    /,
    *examples: Any,
    kwargs: Mapping[str, Any] | None = None,
    gradients: bool = False,
    timing: bool = False,
    layouts: bool = True,
    seed: int | None = None,
    timeout: int | None = None,
    save_cases: str | os.PathLike[str] | None = None,
    **declared: Any,
) -> Report:
    """Checks that `new` computes what `old` does, on many calls like `old(*examples, **kwargs)`.

    `gradients` compares the backward passes too, and `timing` times the two if they agree. With
    `layouts=False` the functions get only contiguous arrays. Any other keyword is a key of the op's
    declaration, such as `domain={"N": [1, 256]}`, and goes over what was inferred.
    """
    if not callable(old) or not callable(new):
        raise TypeError("compare: expected two callables, and then example arguments")
    if unknown := declared.keys() & {"atol", "axis", "dim", "eps", "rtol"}:
        raise TypeError(
            f"compare: it takes no {min(unknown)}. The functions' keywords go in kwargs={{...}}, "
            "and a tolerance, if you want one, in contract={'rtol': R, 'atol': A}"
        )
    example = Example(old, examples, kwargs or {})
    if gradients and example.library == "numpy":
        raise TypeError("compare: gradients=True needs PyTorch or JAX; NumPy has no backward pass")
    name = wording.op_name(old, new)
    pair = Probe((Function(old), Function(new)), example)
    with (
        tempfile.TemporaryDirectory(prefix="thaw-") as place,
        Nursery(pair, Path(place), [example.library], example.backend == "cuda") as nursery,
    ):
        folder = Path(place)
        inferred = Inference(nursery, example, patience=timeout or 10)
        ops = [declaration.override(declaration.forward(inferred, name, not layouts), declared)]
        if gradients:
            ops.append(
                declaration.backward(inferred, ops[0], inferred.find_gradients(), not layouts)
            )
        inferred.plan.save(folder)
        if not declared.keys() & {"domain", "requires", "shapes", "structure", "dtypes"}:
            _save_example(nursery, inferred, name, folder)
        file = folder / "compare.yaml"
        file.write_text(_yaml.dump({"namespace": declaration.NAMESPACE, "ops": ops}), "utf-8")
        flags = [str(file), *as_flags({"timeout": timeout})]
        try:
            report = Report(
                *run_for_report(
                    ["check", *flags, *as_flags({"seed": seed, "save_cases": save_cases})],
                    folder,
                    "",
                    nursery.hand_over(),
                )
            )
            if timing and report.passed:
                _time(report, inferred, flags, folder, nursery)
        except Error as error:
            raise wording.explain(error, file) from None

    def reproduce(row: Record, finding: Record) -> str:
        lines = _cases.spell_arguments(finding["case"], example.library)
        calls = wording.spell_calls(
            old, new, inferred, row["op"] != name, finding["kind"] == "input_changed"
        )
        return f"{lines}\n{calls}"

    report._add_reproducers(reproduce, keep_replay=False)
    report.declaration = wording.for_editing(ops, old, new, inferred)
    report._text = (
        wording.heading(ops[0], inferred) + report._text + wording.advice(report, layouts)
    )
    return report
