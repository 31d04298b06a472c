"""Finds the function that a binding names: FILE.py:NAME or MODULE:NAME."""

import ast
import functools
import hashlib
import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any


def _put_on_path(folder: Path) -> None:
    """As for a script, so that a file can import its neighbours."""
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def _import_file(path: Path) -> ModuleType:
    _put_on_path(path.parent)
    name = path.stem
    known = sys.modules.get(name)
    if known is not None and Path(getattr(known, "__file__", None) or "/").resolve() == path:
        return known
    found = None if known is not None or not name.isidentifier() else importlib.util.find_spec(name)
    if found is None or Path(found.origin or "/").resolve() != path:  # The name is another's.
        name = "thaw_kernels_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


@functools.cache
def _module(folder: str, place: str) -> ModuleType:
    if place.endswith(".py"):
        return _import_file(Path(folder, place).resolve())
    if place not in sys.modules:
        _put_on_path(Path(folder).resolve())
    return importlib.import_module(place)


def resolve(folder: str, target: str) -> Callable[..., Any]:
    place, _, name = target.rpartition(":")
    function: Any = functools.reduce(getattr, name.split("."), _module(folder, place))
    if not callable(function):
        raise TypeError(f"{name} is a {type(function).__name__}, which cannot be called")
    return function  # type: ignore[no-any-return]


def _imported_files(path: Path, root: Path) -> Iterator[Path]:
    """Those beside the file or below `root` that it names in an import."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            bases, names = [path.parent, root], [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            bases = (
                list(path.parents[node.level - 1 : node.level])
                if node.level
                else [path.parent, root]
            )
            names = [f"{node.module or ''}.{each.name}" for each in node.names]
        else:
            continue
        for base in bases:
            for name in names:
                yield from _files_of(name, base)


def _files_of(module: str, base: Path) -> Iterator[Path]:
    for part in filter(None, module.split(".")):
        base /= part
        yield from (
            file
            for file in (
                base / "__init__.py",
                *base.parent.glob(f"{part}.py"),
                *base.parent.glob(f"{part}.*so"),
            )
            if file.is_file()
        )


def survey(folder: str, target: str) -> str:
    """A digest of the function's file and of the user's files that it imports."""
    place = target.rpartition(":")[0]
    root = Path(folder).resolve()
    pending = [(root / place).resolve()] if place.endswith(".py") else list(_files_of(place, root))
    if not pending:  # An installed module.
        origin = getattr(_module(folder, place), "__file__", None)
        pending = [Path(origin)] if origin else []
    digests: dict[Path, str] = {}
    while pending:
        path = pending.pop()
        if path not in digests:
            digests[path] = hashlib.sha256(path.read_bytes()).hexdigest()
            pending += _imported_files(path, root) if path.suffix == ".py" else []
    return " ".join(sorted(digests.values()))
