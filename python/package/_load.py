"""thaw.load: a user's own ops, under the dispatcher that the bundled ones have."""

import functools
import json
import keyword
import os
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import _command, _core, _declarations

_loaded: dict[str, tuple[str, "Library"]] = {}  # By namespace, with the plugin's path.


@functools.cache
def _attach_python() -> None:
    from thaw_host.bridge import Bridge
    from thaw_host.engine import Engine

    Bridge(Engine(str(_command.RUNTIME)))


class Library:
    """The ops of one namespace, each as an attribute."""

    def __init__(self, outline: dict[str, Any]) -> None:
        self._outline = outline
        docs: dict[str, list[str]] = {}
        for op in outline["ops"]:
            for name in dict.fromkeys(op["functions"]):
                docs.setdefault(name, []).append(f"{op['schema']}\n{op['doc']}".strip())
        self._functions = {
            name: _core._load_function(outline["plugin"], name, "\n\n".join(texts))
            for name, texts in docs.items()
        }
        vars(self).update(
            {name + "_" * keyword.iskeyword(name): each for name, each in self._functions.items()}
        )

    def __getattr__(self, name: str) -> Callable[..., Any]:
        known = ", ".join(vars(self).get("_functions", ()))
        raise AttributeError(f"there is no op called {name!r}; there are {known}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __repr__(self) -> str:
        return f"<thaw.Library {self._outline['namespace']}: {', '.join(self)}>"

    def register_torch_ops(self, namespace: str | None = None) -> Any:
        """Makes each op one of torch.library, which torch.compile and CUDA graphs take.

        Returns `torch.ops.NAMESPACE`, whose name is that of the declarations unless it is given.
        """
        from . import _torch_ops

        return _torch_ops.register(
            namespace or self._outline["namespace"], self._outline, self._functions
        )


def load(declarations: _declarations.Source, /) -> Library:
    """Compiles a file, a list of files or a dict with a file's keys, and returns its ops."""
    namespace = declarations.get("namespace") if isinstance(declarations, Mapping) else None
    module = f"thaw_callables_{namespace}"
    given = _declarations.read(declarations, module)
    try:
        outline = json.loads(
            _command.run(["plugin", os.fspath(_command.RUNTIME), *given.operands], given.text)
        )
    except _core.Error as error:
        raise given.explain(error) from None
    # The same sources give the same plugin, and the dispatcher cannot forget one.
    plugin, known = _loaded.get(outline["namespace"], (outline["plugin"], None))
    if plugin != outline["plugin"]:
        raise _core.Error(
            f"other ops of the namespace {outline['namespace']} are loaded already, and routes "
            "could not tell them apart; choose another namespace, or start Python again"
        )
    if given.callables:  # They replace any earlier ones, as when a notebook's cell is run again.
        vars(sys.modules.setdefault(module, types.ModuleType(module))).update(given.callables)
    if known is not None:
        return known
    _attach_python()
    library = Library(outline)
    _loaded[outline["namespace"]] = (plugin, library)
    return library
