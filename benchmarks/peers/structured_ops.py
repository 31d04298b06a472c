"""Times the ops that compare, select, scan, order and index, and the products, in float32.

It needs thaw's wheel and PyTorch, and for the products //benchmarks/peers. It prints Markdown
tables. A GPU is timed too, if there is one.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import functools
import math
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import products
import thaw
import torch
from inputs import IN_CACHE, size_name
from measure import processor_name, race, repeated

# thaw's speed over PyTorch's must reach these.
EVERY_OP = 0.98
MEAN = {"cpu": 1.5, "cuda": 1.1}


@dataclass(frozen=True)
class Row:
    """A call. A string that `operands_of` knows stands for that tensor."""

    op: str
    arguments: tuple[Any, ...]
    variant: str = ""  # Each op counts in the mean once, with none.
    keywords: tuple[tuple[str, Any], ...] = ()

    @property
    def name(self) -> str:
        return f"`{self.op}`" + (f", {self.variant}" if self.variant else "")

    def bind(self, library: Any, tensors: dict[str, Any]) -> Any:
        def given(x: Any) -> Any:
            return [given(y) for y in x] if isinstance(x, list) else tensors.get(x, x)

        keywords = {key: given(value) for key, value in self.keywords}
        return functools.partial(getattr(library, self.op), *map(given, self.arguments), **keywords)


ROWS = [
    *(Row(op, ("x", "y")) for op in ("eq", "ne", "lt", "le", "gt", "ge")),
    Row("lt", ("x", 0.5), "with a number"),
    Row("where", ("mask", "x", "y")),
    Row("clamp", ("x", -0.5, 0.5)),
    Row("masked_fill", ("x", "mask", 0.0)),
    Row("masked_select", ("x", "mask")),
    Row("nonzero", ("mask",)),
    *(
        Row(op, (operand, dim), variant)
        for op in ("cumsum", "cumprod", "sort", "argmax", "argmin", "max", "min")
        for operand, dim, variant in [
            ("near_one" if op == "cumprod" else "x", 1, ""),
            *(
                [("x", 0, "dim 0"), ("flat", 0, "one row")]
                if op in ("cumsum", "sort", "max")
                else []
            ),
        ]
    ),
    Row("topk", ("x", 8, 1)),
    Row("topk", ("flat", 100), "100 of one row"),
    Row("index_select", ("x", 0, "rows")),
    Row("index_select", ("x", 1, "rows"), "dim 1"),
    Row("gather", ("x", 1, "places")),
    Row("scatter", ("x", 1, "places", "y")),
    Row("scatter_add", ("x", 1, "places", "y")),
    Row("index_add", ("x", 0, "rows", "y")),
    Row("cat", (["x", "y"], 0)),
    Row("cat", (["x", "y"], 1), "dim 1"),
    Row("sum", ("halves",), "", (("dtype", torch.float32),)),
    Row("div", ("x", "y"), "", (("rounding_mode", "floor"),)),
    Row("div", ("x", "y"), "truncating", (("rounding_mode", "trunc"),)),
]


def operands_of(count: int, device: str) -> dict[str, Any]:
    """Square matrices of about `count` elements, and indices into them."""
    side = math.isqrt(count)
    torch.manual_seed(0)
    x, y = (torch.randn(side, side, device=device) for _ in range(2))
    return {
        "x": x,
        "y": y,
        "flat": x.view(-1),
        "halves": x.half(),
        "near_one": 1 + x / side,
        "mask": y > 0,
        "rows": torch.randint(side, (side,), device=device),
        "places": torch.randint(side, (side, side), device=device),
    }


def ratios(rows: list[Row], count: int, device: str) -> Iterator[float]:
    theirs = operands_of(count, device)
    ours = {name: thaw.from_dlpack(tensor) for name, tensor in theirs.items()}
    finish = torch.cuda.synchronize if device == "cuda" else lambda: None
    for row in rows:
        calls = {"thaw": row.bind(thaw, ours), "PyTorch": row.bind(torch, theirs)}
        seconds = race({name: repeated(call, finish) for name, call in calls.items()})
        yield seconds["PyTorch"] / seconds["thaw"]


def table(rows: list[Row], sizes: list[int], device: str) -> Iterator[str]:
    def line(name: str, figures: Any, target: float) -> str:
        return (
            f"| {name} | "
            + " | ".join(f"{x:.2f}" if x >= target else f"**{x:.2f}**" for x in figures)
            + " |"
        )

    columns = [list(ratios(rows, count, device)) for count in sizes]
    yield f"| Op | {' | '.join(map(size_name, sizes))} |\n|---|{'--:|' * len(sizes)}"
    for row, *figures in zip(rows, *columns, strict=True):
        yield line(row.name, figures, EVERY_OP)
    counted = [i for i, row in enumerate(rows) if not row.variant]
    if counted:
        means = [statistics.geometric_mean(column[i] for i in counted) for column in columns]
        yield line(f"Geometric mean of {len(counted)} ops", means, MEAN[device])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", default="", help="a regular expression to find in a row's name")
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[IN_CACHE, 2**24], help="in elements"
    )
    parser.add_argument("--devices", nargs="+", default=["cpu", "cuda"])
    parser.add_argument("--built", type=Path, default=Path("bazel-bin/benchmarks/peers"))
    arguments = parser.parse_args()
    rows = [row for row in ROWS if re.search(arguments.rows, row.name)]
    thaw.set_num_threads(1)
    torch.set_num_threads(1)
    print(f"PyTorch {torch.__version__}. Each figure is the other's time over thaw's.")
    for device in arguments.devices:
        if device == "cuda" and not (torch.cuda.is_available() and thaw.cuda.is_available()):
            print("\nGPU: none, so its tables were not run")
            continue
        print("\n" + (processor_name() if device == "cpu" else torch.cuda.get_device_name()) + "\n")
        print(*table(rows, arguments.sizes, device), "", sep="\n", flush=True)
        print(*products.table(arguments.rows, device, arguments.built), sep="\n", flush=True)


if __name__ == "__main__":
    main()
