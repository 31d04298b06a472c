"""Times calls that are drawn at random from real models, beside PyTorch's, and prints Markdown.

It needs thaw's wheel and PyTorch. Every call that has a result allocates it.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import random
import re
import statistics
from collections.abc import Iterator
from typing import Any

import thaw
import torch
from measure import processor_name, race, repeated
from model_steps import STEPS, Call
from models import LEAST, Draw, UnsuitableError

# thaw's speed over PyTorch's must reach this in every call.
EVERY_CALL = 0.95


def draw(step: str, seed: str, device: str) -> Call:
    chance = random.Random(f"{step} {seed}")
    torch.manual_seed(chance.getrandbits(32))
    while True:
        tensors = Draw(chance, device)
        try:
            call = STEPS[step](tensors)
        except UnsuitableError:
            continue
        if tensors.largest >= LEAST:
            return call


def describe(x: Any) -> str:
    if isinstance(x, list):
        return ", ".join(map(describe, x))
    if not isinstance(x, torch.Tensor):
        return str(x).removeprefix("torch.")
    layout = "" if x.is_contiguous() else " strided"
    return f"{describe(x.dtype)}{list(x.shape)}{layout}".replace(", ", ",")


def check(call: Call) -> None:
    """A wrong result must not be timed. This looks only for gross errors."""
    # The two round their running sums of halves differently, and fills draw other numbers.
    if call.op.endswith("_") or call.op == "cumsum":
        return
    ours, theirs = call.bind(thaw)(), call.bind(torch)()
    if isinstance(theirs, tuple):
        ours, theirs = ours[0], theirs[0]
    torch.testing.assert_close(ours, theirs, rtol=0.02, atol=0.05)


def measure(call: Call, device: str, wrapped: bool) -> tuple[float, float]:
    """The seconds that thaw takes, and those that PyTorch does."""
    finish = torch.cuda.synchronize if device == "cuda" else lambda: None
    ours = call.bind(thaw, thaw.from_dlpack) if wrapped else call.bind(thaw)
    seconds = race({"thaw": repeated(ours, finish), "torch": repeated(call.bind(torch), finish)})
    return seconds["thaw"], seconds["torch"]


def table(arguments: argparse.Namespace, device: str) -> Iterator[str]:
    yield "| Step | Call | thaw, µs | PyTorch | Ratio |\n|---|---|--:|--:|--:|"
    ratios = []
    for step in filter(re.compile(arguments.steps).search, STEPS):
        for turn in range(arguments.draws):
            call = draw(step, f"{arguments.seed} {turn}", device)
            check(call)
            ours, theirs = measure(call, device, not arguments.torch_tensors)
            ratios.append(theirs / ours)
            mark = "" if ratios[-1] >= EVERY_CALL else "**"
            yield (
                f"| {step} | `{call.op}({describe(list(call.arguments))})` | {ours * 1e6:.1f} "
                f"| {theirs * 1e6:.1f} | {mark}{ratios[-1]:.2f}{mark} |"
            )
    yield (
        f"\n{len(ratios)} calls. Geometric mean {statistics.geometric_mean(ratios):.2f}, least "
        f"{min(ratios):.2f}, and {sum(x < EVERY_CALL for x in ratios)} below {EVERY_CALL}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", default="", help="a regular expression to find in a step's name")
    parser.add_argument("--draws", type=int, default=3, help="of each step")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--on", nargs="+", default=["1"], help='numbers of threads, or "cuda"')
    parser.add_argument(
        "--torch-tensors", action="store_true", help="pass thaw those, and not views of its own"
    )
    arguments = parser.parse_args()
    print(f"PyTorch {torch.__version__}. A ratio is its time over thaw's.")
    for where in arguments.on:
        if where == "cuda":
            print(f"\n{torch.cuda.get_device_name()}\n")
        else:
            thaw.set_num_threads(int(where))
            torch.set_num_threads(int(where))
            print(f"\n{processor_name()}, threads: {where}\n")
        for line in table(arguments, "cuda" if where == "cuda" else "cpu"):
            print(line, flush=True)


if __name__ == "__main__":
    main()
