"""How to make PyTorch's and Triton's objects again in another process."""

import functools
import importlib
import pickle
import sys
import types
from collections.abc import Callable
from typing import Any


def _is_a(value: object, module: str, name: str) -> bool:
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and isinstance(value, kind)


def _attribute(module: str, *path: str) -> Any:
    return functools.reduce(getattr, path, importlib.import_module(module))


def _decorated(module: str, name: str, function: Any, options: dict[str, Any]) -> Any:
    return _attribute(module, name)(function, **options)


def _custom_op(
    name: str, schema: str, kernels: dict[str | None, Any], fake: Any, backward: Any, setup: Any
) -> Any:
    ops = importlib.import_module("torch._library.custom_ops")
    if name not in ops.OPDEFS:
        op = _defined[name] = ops.CustomOpDef(
            *name.split("::"), schema, next(iter(kernels.values()))
        )
        for device, kernel in kernels.items():
            op.register_kernel(device)(kernel)
        if fake is not None:
            op.register_fake(fake)
        if backward is not None:
            op.register_autograd(backward, setup_context=setup)
    return ops.OPDEFS[name]


_defined: dict[str, Any] = {}  # PyTorch holds them weakly.


def _kernel_of(wrapper: Any) -> Any:
    """What `register_kernel` was given."""
    while not {"fn", "self"} <= {*wrapper.__code__.co_freevars} and hasattr(wrapper, "__wrapped__"):
        wrapper = wrapper.__wrapped__
    return wrapper.__closure__[wrapper.__code__.co_freevars.index("fn")].cell_contents


def _name_in_module(value: Any, function: Any, is_imported_anew: Callable[[str], bool]) -> Any:
    module, name = function.__module__, function.__name__
    is_there = is_imported_anew(module) and getattr(sys.modules.get(module), name, None) is value
    return (_attribute, (module, name)) if is_there else None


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


def reduce(value: Any, is_imported_anew: Callable[[str], bool]) -> Any:
    """As `__reduce__`, or None for any other kind of value."""
    if _is_a(value, "torch._ops", "OpOverloadPacket") or _is_a(value, "torch._ops", "OpOverload"):
        return _attribute, ("torch", "ops", *str(value).split("."))
    if _is_a(value, "torch._library.custom_ops", "CustomOpDef"):
        kernels = {device: _kernel_of(each) for device, each in value._backend_fns.items()}
        derivative = (value._backward_fn, value._setup_context_fn)
        parts = (value._qualname, value._schema, kernels, value._abstract_fn, *derivative)
        return _name_in_module(value, value._init_fn, is_imported_anew) or (_custom_op, parts)
    if _is_a(value, "triton.runtime.jit", "JITFunction"):
        names = ("do_not_specialize", "do_not_specialize_on_alignment", "debug", "noinline")
        call = ("triton", "jit", value.fn, {name: getattr(value, name) for name in names})
        return _name_in_module(value, value.fn, is_imported_anew) or (_decorated, call)
    if _is_a(value, "triton.runtime.autotuner", "Autotuner"):
        return _name_in_module(value, value.base_fn, is_imported_anew) or _reduce_tuner(value)
    if (compiled := _compile_options(value)) is not None:
        return _decorated, ("torch", "compile", *compiled)
    return None


def _reduce_tuner(tuner: Any) -> Any:
    """Without what it has of the driver, and of its last call."""
    *making, state = tuner.__reduce_ex__(pickle.HIGHEST_PROTOCOL)[:3]
    return *making, {
        name: each
        for name, each in state.items()
        if name not in ("do_bench", "nargs", "restore_copies")
    }


def _apply(libraries: list[str], dtype: Any, matmul: str, cudnn: bool, *_: object) -> None:
    torch = importlib.import_module("torch")
    for library in libraries:
        torch.ops.load_library(library)
    torch.set_default_dtype(dtype)
    torch.set_float32_matmul_precision(matmul)
    torch.backends.cudnn.allow_tf32 = cudnn


class Settings:
    """Unpickling it gives a process this one's settings, and `with_ops` the user's custom ops."""

    def __init__(self, with_ops: bool) -> None:
        self._with_ops = with_ops

    def __reduce__(self) -> Any:
        torch = sys.modules["torch"]
        known = torch._library.custom_ops.OPDEFS.values() if self._with_ops else ()
        ops = [op for op in known if not _is_installed(op)]
        precision = (torch.get_float32_matmul_precision(), torch.backends.cudnn.allow_tf32)
        return _apply, (
            sorted(torch.ops.loaded_libraries),
            torch.get_default_dtype(),
            *precision,
            ops,
        )


def _is_installed(op: Any) -> bool:
    """A triton_op's own function is in the closure of one of PyTorch's."""
    cells = [cell.cell_contents for cell in getattr(op._init_fn, "__closure__", None) or ()]
    functions = [each for each in (op._init_fn, *cells) if isinstance(each, types.FunctionType)]
    return all("-packages/" in each.__code__.co_filename for each in functions)
