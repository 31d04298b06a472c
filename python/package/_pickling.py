"""Pickles kernels as their authors write them: cloudpickle, and what it lacks."""

import functools
import gc
import importlib
import importlib.machinery
import importlib.util
import io
import linecache
import pickle
import sys
import sysconfig
import types
from typing import Any

from . import _torch_pickling
from ._nursery import Function

_cloudpickle: Any = importlib.import_module("._cloudpickle", __package__)
_INSTALLED = (sysconfig.get_path("stdlib"), "/site-packages/", "/dist-packages/")


def _is_loose_extension(value: object) -> bool:
    """torch.utils.cpp_extension builds them where no import would look."""
    if type(value) is not types.ModuleType:
        return False
    loader = vars(value).get("__loader__")
    return isinstance(loader, importlib.machinery.ExtensionFileLoader) and "." not in value.__name__


def _load_extension(name: str, path: str) -> types.ModuleType:
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None and spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def _is_imported_anew(module: str) -> bool:
    return module != "__main__" and module not in _cloudpickle.list_registry_pickle_by_value()


class _Pickler(_cloudpickle.Pickler):  # type: ignore[misc]
    @functools.cached_property
    def _extensions(self) -> dict[str, types.ModuleType]:
        """Not all are in sys.modules."""
        return {each.__name__: each for each in gc.get_objects() if _is_loose_extension(each)}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Function):
            return Function, (None, _dumps(value.get()))
        if _is_loose_extension(value):
            return _load_extension, (value.__name__, value.__file__)
        if isinstance(value, types.ModuleType) and type(value) is not types.ModuleType:
            name = value.__name__  # Such as torch.ops.
            return (importlib.import_module, (name,)) if name in sys.modules else NotImplemented
        if isinstance(value, types.BuiltinFunctionType):
            home, name = self._extensions.get(value.__module__), value.__name__
            if home is not None and getattr(home, name, None) is value:
                return getattr, (home, name)
        return _torch_pickling.reduce(value, _is_imported_anew) or super().reducer_override(value)


def _dumps(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


def _restore(sources: dict[str, Any], settings: bytes, data: bytes) -> Any:
    linecache.cache.update(sources)
    pickle.loads(settings)
    return pickle.loads(data)


class _Parcel:
    """A value, with what it may depend on without naming it."""

    def __init__(self, value: object) -> None:
        data = _dumps(value)
        # Triton reads a kernel's source, and a notebook's is nowhere else.
        sources = {
            name: entry
            for name, entry in linecache.cache.items()
            if len(entry) == 4 and entry[1] is None
        }
        uses_torch = "torch" in sys.modules and b"torch" in data
        settings = _torch_pickling.Settings(with_ops=b"ops" in data) if uses_torch else None
        self._contents = (sources, _dumps(settings), data)

    def __reduce__(self) -> Any:
        return _restore, self._contents


def _own_modules() -> list[types.ModuleType]:
    """The user's loose files, which may have changed since their import, or have had none."""
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is types.ModuleType
        and module.__name__ == name
        and not module.__package__
        and (path := vars(module).get("__file__") or "").endswith(".py")
        and not any(part in path for part in _INSTALLED)
        and _is_imported_anew(name)
    ]


def dumps(value: object, own_modules_by_value: bool) -> bytes:
    modules = _own_modules() if own_modules_by_value else []
    for module in modules:
        _cloudpickle.register_pickle_by_value(module)
    try:
        return pickle.dumps(_Parcel(value))
    finally:
        for module in modules:
            _cloudpickle.unregister_pickle_by_value(module)
