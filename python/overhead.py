"""Times `neg` of 10 elements from Python, beside NumPy and PyTorch. It needs all three."""

import time
import timeit
from typing import Any

import numpy as np
import thaw
import torch

CALLS = 2000
ROUNDS = 40


def compare(title: str, statements: list[str], names: dict[str, Any]) -> None:
    """Prints the best time of each statement, and how many times as fast as the first it is."""
    timers = [timeit.Timer(text, globals=names, timer=time.perf_counter) for text in statements]
    rounds = [[timer.timeit(CALLS) / CALLS for timer in timers] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    print(title)
    for text, seconds in zip(statements, best, strict=True):
        print(f"  {text:24} {seconds * 1e6:6.2f} us {best[0] / seconds:5.2f}x")


def main() -> None:
    devices = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
    for device in devices:
        x = torch.ones(10, device=device)
        names = {"np": np, "thaw": thaw, "torch": torch, "x": x, "y": torch.empty_like(x)}
        names |= {"t": thaw.from_dlpack(x).clone(), "a": np.ones(10, np.float32)}
        statements = ["torch.neg(x)", "thaw.neg(x)", "thaw.neg(t)"]
        if device == "cpu":
            statements += ["thaw.neg(a)", "np.negative(a)"]
        compare(f"{device}, PyTorch {torch.__version__}", statements, names)
        compare(f"{device}, with out", ["torch.neg(x, out=y)", "thaw.neg(x, out=y)"], names)


if __name__ == "__main__":
    main()
