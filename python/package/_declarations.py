"""Declarations as `check` and `load` take them: files, or a dict with a file's keys."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _yaml
from ._core import Error
from ._nursery import Function

type File = str | os.PathLike[str]
type Source = File | Iterable[File] | Mapping[str, Any]


@dataclasses.dataclass
class Declarations:
    operands: list[str]  # For the command.
    text: str = ""  # Of the operand "-".
    callables: dict[str, Function] = dataclasses.field(default_factory=dict)
    libraries: set[str] = dataclasses.field(default_factory=set)
    on_gpu: bool = False

    def bindings(self, folder: Path) -> dict[str, Callable[..., Any]]:
        return dict(self.callables)

    def load(self) -> None:
        for each in self.callables.values():
            each.get()

    def explain(self, error: Error) -> Error:
        """The user has not seen the text, so this shows the line in place of its number."""
        lines = []
        for line in str(error).splitlines():
            file, number, _, message = [*line.removeprefix("thaw: ").split(":", 3), "", "", ""][:4]
            is_ours = file == "-" and number.isdigit()
            lines += (
                [message.strip(), f"  in {self.text.splitlines()[int(number) - 1].strip()}"]
                if is_ours
                else [line]
            )
        return Error("\n".join(lines))


def read(source: Source, module: str) -> Declarations:
    """Each callable becomes an attribute of `module`."""
    if not isinstance(source, Mapping):
        files = [source] if isinstance(source, str | os.PathLike) else source
        # None is taken for a flag.
        paths = [str(Path(each)) for each in files]
        return Declarations([f"./{path}" if path.startswith("-") else path for path in paths])
    found = Declarations(["-"])

    def name(function: Callable[..., Any]) -> str:
        known = [key for key, each in found.callables.items() if each.get() is function]
        key = known[0] if known else f"function{len(found.callables)}"
        found.callables[key] = Function(function)
        return f"{module}:{key}"

    def bind(value: Any, key: object, on_gpu: bool) -> Any:
        on_gpu |= str(key).lower() == "cuda"
        if callable(value) and not isinstance(value, type):
            return name(value) if key == "python" else bind({"python": value}, key, on_gpu)
        if isinstance(value, list | tuple):
            return [bind(each, None, on_gpu) for each in value]
        if not isinstance(value, Mapping):
            return value
        if "python" in value:
            value = {**value, "arrays": value.get("arrays", "torch" if on_gpu else "numpy")}
            found.libraries.add(value["arrays"])
            found.on_gpu |= on_gpu
        return {name: bind(each, name, on_gpu) for name, each in value.items()}

    found.text = _yaml.dump(bind(source, None, False))
    found.libraries &= {"numpy", "torch", "jax"}
    return found
