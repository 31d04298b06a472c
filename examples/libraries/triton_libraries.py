"""Compares Liger-Kernel's and FlagGems' Triton kernels with PyTorch. It needs a GPU.

Usage: python triton_libraries.py [NAME...]
"""

import importlib
import sys
from collections.abc import Callable
from typing import Any

import thaw
import torch
from torch.nn import functional as F


def normal(*shape: int) -> Any:
    return torch.randn(shape, device="cuda")


def liger(name: str, *rest: object) -> Callable[..., Any]:
    function = getattr(importlib.import_module("liger_kernel.ops"), f"Liger{name}Function")
    return lambda *arguments: function.apply(*arguments, *rest)


def gems(name: str, **keywords: object) -> Callable[..., Any]:
    function = getattr(importlib.import_module("flag_gems"), name)
    return lambda *arguments: function(*arguments, **keywords)


def rms_norm(x: Any, w: Any) -> Any:
    return F.rms_norm(x, w.shape, w, 1e-6)


def layer_norm(x: Any, w: Any, b: Any) -> Any:
    return F.layer_norm(x, w.shape, w, b, 1e-5)


def swiglu(a: Any, b: Any) -> Any:
    return F.silu(a) * b


def geglu(a: Any, b: Any) -> Any:
    return F.gelu(a, approximate="tanh") * b


def pairs() -> dict[str, Callable[[], tuple[Any, ...]]]:
    """PyTorch's function, the library's, and the examples."""
    x, y, w, b = normal(8, 256), normal(8, 256), normal(256), normal(256)
    labels = torch.randint(256, (8,), device="cuda")
    return {
        "liger.softmax": lambda: (lambda x: x.softmax(-1), liger("Softmax"), x),
        "liger.rms_norm": lambda: (rms_norm, liger("RMSNorm", 1e-6, 0.0, "llama", False), x, w),
        "liger.layer_norm": lambda: (layer_norm, liger("LayerNorm", 1e-5), x, w, b),
        "liger.swiglu": lambda: (swiglu, liger("SiLUMul"), x, y),
        "liger.geglu": lambda: (geglu, liger("GELUMul"), x, y),
        "liger.cross_entropy": lambda: (F.cross_entropy, liger("CrossEntropy", None), x, labels),
        "gems.silu": lambda: (F.silu, gems("silu"), w),
        "gems.softplus": lambda: (F.softplus, gems("softplus"), w),
        "gems.relu": lambda: (F.relu, gems("relu"), w),
        "gems.cumsum": lambda: (lambda x: x.cumsum(1), gems("cumsum", dim=1), x),
        "gems.log_softmax": lambda: (lambda x: x.log_softmax(1), gems("log_softmax", dim=1), x),
    }


def main() -> None:
    torch.manual_seed(0)
    known = pairs()
    for name in sys.argv[1:] or known:
        report = thaw.compare(*known[name](), gradients=name.startswith("liger"), layouts=False)
        print(f"==== {name}\n{report}\n", flush=True)


if __name__ == "__main__":
    main()
