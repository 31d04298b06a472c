"""Pickles kernels as their authors write them: cloudpickle, and what it lacks."""

import copy
import importlib
import importlib.machinery
import importlib.util
import io
import linecache
import pickle
import sys
import sysconfig
import types
from collections.abc import Callable
from typing import Any

from ._nursery import Function

_cloudpickle: Any = importlib.import_module("._cloudpickle", __package__)
_INSTALLED = (sysconfig.get_path("stdlib"), "/site-packages/", "/dist-packages/")


def _is_a(value: object, module: str, name: str) -> bool:
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and isinstance(value, kind)


def _is_extension(module: object) -> bool:
    return isinstance(getattr(module, "__loader__", None), importlib.machinery.ExtensionFileLoader)


def _load_extension(name: str, path: str) -> types.ModuleType:
    """torch.utils.cpp_extension builds them where no import would look."""
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None and spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def _triton_function(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return importlib.import_module("triton").jit(function, **options)


def _compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return importlib.import_module("torch").compile(function, **options)


def _attribute(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def _torch_op(*path: str) -> Any:
    found = importlib.import_module("torch").ops
    for name in path:
        found = getattr(found, name)
    return found


class _Pickler(_cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Function):
            return Function, (None, _dumps(value.get()))
        if (
            isinstance(value, types.ModuleType)
            and _is_extension(value)
            and "." not in value.__name__
        ):
            return _load_extension, (value.__name__, value.__file__)
        if isinstance(value, types.BuiltinFunctionType):
            home, name = self.extensions.get(value.__module__), value.__name__
            if home is not None and getattr(home, name, None) is value:
                return getattr, (home, name)
        if _is_a(value, "torch._ops", "OpOverloadPacket"):
            return _torch_op, tuple(value._qualified_op_name.split("::"))
        if _is_a(value, "torch._ops", "OpOverload"):
            return _torch_op, tuple(str(value).split("."))
        if _is_a(value, "triton.runtime.jit", "JITFunction"):
            return self._reduce_triton(value)
        if _is_a(value, "triton.runtime.autotuner", "Autotuner"):
            value = copy.copy(value)
            vars(value).pop("do_bench", None)
            vars(value).pop("nargs", None)
            return value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        if (options := _compile_options(value)) is not None:
            return _compiled, options
        return super().reducer_override(value)

    @staticmethod
    def _reduce_triton(kernel: Any) -> Any:
        module, name = kernel.fn.__module__, kernel.fn.__name__
        is_by_value = module == "__main__" or module in _cloudpickle.list_registry_pickle_by_value()
        if not is_by_value and getattr(sys.modules.get(module), name, None) is kernel:
            return _attribute, (module, name)
        names = ("do_not_specialize", "do_not_specialize_on_alignment", "debug", "noinline")
        return _triton_function, (kernel.fn, {name: getattr(kernel, name) for name in names})


def _compile_options(value: Any) -> tuple[Any, dict[str, Any]] | None:
    """What `torch.compile` was given, if that made the value."""
    if _is_a(value, "torch._dynamo.eval_frame", "OptimizedModule"):
        return None  # It pickles itself.
    if not isinstance(value, types.FunctionType) or not hasattr(
        value, "_torchdynamo_orig_callable"
    ):
        return None
    cells = dict(zip(value.__code__.co_freevars, value.__closure__ or (), strict=True))
    context = cells["self"].cell_contents if "self" in cells else None
    if type(context).__name__ != "OptimizeContext":
        return None
    backend: Any = context.callback  # type: ignore[union-attr]
    while hasattr(backend, "_torchdynamo_orig_backend") or hasattr(
        backend, "_torchdynamo_orig_callable"
    ):
        backend = (
            getattr(backend, "_torchdynamo_orig_backend", None)
            or backend._torchdynamo_orig_callable
        )
    options = {
        "dynamic": getattr(context, "_dynamic", None),
        "fullgraph": bool(getattr(context, "fullgraph", False)),
    }
    if type(backend).__name__ == "_TorchCompileInductorWrapper":
        options["options"] = dict(backend.config)
    else:
        options["backend"] = getattr(backend, "compiler_fn", backend)
    return value._torchdynamo_orig_callable, options


def _surroundings() -> dict[str, Any]:
    """What the functions may depend on without naming it."""
    found: dict[str, Any] = {
        # Triton reads a kernel's source, and a notebook's is nowhere else.
        "sources": {
            name: entry
            for name, entry in linecache.cache.items()
            if len(entry) == 4 and entry[1] is None
        }
    }
    if torch := sys.modules.get("torch"):
        found["torch"] = {
            "libraries": sorted(torch.ops.loaded_libraries),
            "dtype": torch.get_default_dtype(),
            "matmul": torch.get_float32_matmul_precision(),
            "cudnn": torch.backends.cudnn.allow_tf32,
        }
    return found


def _restore(surroundings: dict[str, Any], data: bytes) -> Any:
    linecache.cache.update(surroundings["sources"])
    if settings := surroundings.get("torch"):
        torch = importlib.import_module("torch")
        for library in settings["libraries"]:
            torch.ops.load_library(library)
        torch.set_default_dtype(settings["dtype"])
        torch.set_float32_matmul_precision(settings["matmul"])
        torch.backends.cudnn.allow_tf32 = settings["cudnn"]
    return pickle.loads(data)


class _Parcel:
    def __init__(self, data: bytes, needs_torch: bool) -> None:
        self._contents = (_surroundings(), data)
        if not needs_torch:
            self._contents[0].pop("torch", None)

    def __reduce__(self) -> Any:
        return _restore, self._contents


def _dumps(value: object) -> bytes:
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.extensions = {
        name: module
        for name, module in list(sys.modules.items())
        if _is_extension(module) and "." not in name
    }
    pickler.dump(value)
    return file.getvalue()


def _own_modules() -> list[types.ModuleType]:
    """The user's, which may have been changed since they were imported, or not be importable."""
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is types.ModuleType
        and module.__name__ == name
        and name.partition(".")[0] not in ("thaw", "thaw_host", "__main__")
        and (path := vars(module).get("__file__") or "").endswith(".py")
        and not any(part in path for part in _INSTALLED)
        and name not in _cloudpickle.list_registry_pickle_by_value()
    ]


def dumps(value: object, own_modules_by_value: bool) -> bytes:
    modules = _own_modules() if own_modules_by_value else []
    for module in modules:
        _cloudpickle.register_pickle_by_value(module)
    try:
        data = _dumps(value)
    finally:
        for module in modules:
            _cloudpickle.unregister_pickle_by_value(module)
    return pickle.dumps(_Parcel(data, needs_torch=b"torch" in data))
