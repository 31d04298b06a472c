"""thaw.check."""

import contextlib
import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _cases, _command, _declarations, _nursery
from ._core import Error
from ._report import Record, Report


def as_flags(options: Mapping[str, object]) -> list[str]:
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            flags.append(flag)
        elif value is not None and value is not False:
            flags.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return flags


def run_for_report(
    arguments: Sequence[str], folder: Path, text: str, nursery: int | None
) -> tuple[Record, str]:
    path = folder / "report.json"
    printed = _command.run([*arguments, f"--json={path}"], text, nursery)
    return json.loads(path.read_bytes(), object_hook=Record), printed


def check(declarations: _declarations.Source | None = None, /, **options: Any) -> Report:
    """Checks ops as `thaw check` does.

    `declarations` is a file, a list of files, or a dict with a file's keys, in which a binding may
    be a callable. Without it the bundled ops are checked. The options are the command's flags, as
    in `op="softmax", seed=7, blind=True`.
    """
    given = _declarations.read([] if declarations is None else declarations, _nursery.MODULE)
    with tempfile.TemporaryDirectory(prefix="thaw-") as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        nursery = None
        if given.callables:
            nursery = stack.enter_context(
                _nursery.Nursery(given, folder, given.libraries, given.on_gpu)
            ).hand_over()
        wanted = options.pop("json", None)
        try:
            report = Report(
                *run_for_report(
                    ["check", *given.operands, *as_flags(options)], folder, given.text, nursery
                )
            )
        except Error as error:
            raise given.explain(error) from None
        if wanted is not None:
            Path(wanted).write_bytes((folder / "report.json").read_bytes())
    if given.text:  # There is no file for `thaw replay` to read.
        library = max(given.libraries, default="numpy")
        report._add_reproducers(
            lambda _, finding: _cases.spell_arguments(finding["case"], library), keep_replay=False
        )
    return report
