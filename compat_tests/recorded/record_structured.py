"""Records the ops that take masks, indices and dimensions, and the products.

A line has the arguments by their place: `2` is a number or a tensor's elements, with `2.size` and
`2.stride`. A tensor that was written also has `2.result` and `2.result_size`.
"""

import ctypes
import functools
import operator
import random
from typing import Any, Callable, Iterator, List, Optional, Sequence

from real_th import C_TYPES, FLOATING, INF, NAN, Tensor, bits, call, listed, pack
from record_arithmetic import elements, floats, integers

TYPES = ("Byte", "Int", "Long", "Float", "Double")


class Operand:
    """A row-major tensor, or without values an empty one for a result."""

    def __init__(
        self, real: str, values: Optional[Sequence[Any]] = None, *size: int, written: bool = False
    ) -> None:
        self.real = real
        self.written = written or values is None
        self.fields: List[str] = []
        if values is None:
            self.tensor = Tensor(real)
            return
        size = size or (len(values),)
        stride = [functools.reduce(operator.mul, size[d + 1 :], 1) for d in range(len(size))]
        data = pack(real, values)
        self.tensor = Tensor.view(real, data, size, stride)
        self.fields = [f"={bits(real, data)}", f".size={listed(size)}", f".stride={listed(stride)}"]

    def after(self) -> List[str]:
        if not self.written:
            return self.fields
        count = self.tensor.call("nElement", returns=ctypes.c_int64)
        result = ",".join(self.tensor.storage_bits().split(",")[:count])
        size = listed(self.tensor.per_dimension("size"))
        return [*self.fields, f".result={result}", f".result_size={size}"]


def record(real: str, op: str, *args: Any, returns: str = "") -> str:
    passed = (x.tensor.handle if isinstance(x, Operand) else x for x in args)
    value = call(f"TH{real}Tensor_{op}", *passed, returns=C_TYPES.get(returns))
    fields = [op, f"type={real}"]
    for place, x in enumerate(args):
        if isinstance(x, Operand):
            fields += [f"{place}{field}" for field in x.after()]
        else:
            fields.append(
                f"{place}={x:x}" if isinstance(x, int) else f"{place}={bits(real, bytes(x))}"
            )
    if returns:
        fields.append(f"returned={bits(returns, pack(returns, [value]))}")
    return " ".join(fields)


def selections(real: str, rng: random.Random) -> Iterator[str]:
    values = elements(real, rng)
    x = Operand(real, values, 3, 4)
    other = Operand(real, values[:6] + rng.sample(values, 6))
    number = C_TYPES[real]
    for op in ("eq", "ne", "lt", "le", "gt", "ge"):
        yield record(
            real, f"{op}Value", Operand("Byte"), x, number(0 if real in FLOATING else values[0])
        )
        yield record(real, f"{op}Tensor", Operand("Byte"), x, other)
    bounds = [
        (2, 90),
        (90, 2),
        *([(NAN, 1), (-1, NAN), (0, INF), (-INF, -0.0)] * (real in FLOATING)),
    ]
    for low, high in bounds:
        yield record(real, "clamp", Operand(real), x, number(low), number(high))
    mask = [rng.randint(0, 1) for _ in values]
    yield record(
        real,
        "maskedFill",
        Operand(real, values, 3, 4, written=True),
        Operand("Byte", mask),
        number(7),
    )
    yield record(real, "maskedSelect", Operand(real), x, Operand("Byte", mask))
    sparse = [value if kept else 0 for value, kept in zip(values, mask)]
    yield record(real, "nonzero", Operand("Long"), Operand(real, sparse, 2, 3, 2))


def scans(real: str, rng: random.Random) -> Iterator[str]:
    x = Operand(
        real, floats(rng, 24, [-0.0]) if real in FLOATING else integers(real, rng) * 2, 2, 12
    )
    for op in ("cumsum", "cumprod"):
        yield from (record(real, op, Operand(real), x, dim) for dim in (0, 1))


def orderings(real: str, rng: random.Random) -> Iterator[str]:
    """With many ties, whose order is the algorithm's."""
    for count in (9, 47):
        pools: List[List[Any]] = [list(range(count // 3))]
        if real in FLOATING:
            pools.append([NAN, 0.0, -0.0, INF, *range(count // 4)])
        for pool in pools:
            x = Operand(real, [rng.choice(pool) for _ in range(count)], count, 1)
            for descending in (0, 1):
                yield record(real, "sort", Operand(real), Operand("Long"), x, 0, descending)
                for is_sorted in (0, 1):
                    arguments = (count // 3, 0, descending, is_sorted)
                    yield record(real, "topk", Operand(real), Operand("Long"), x, *arguments)


def indexing(real: str, rng: random.Random) -> Iterator[str]:
    values, others = (
        floats(rng, 12, []) if real in FLOATING else integers(real, rng) for _ in "ab"
    )
    x = Operand(real, values, 3, 4)
    source = Operand(real, others, 3, 4)
    for dim, length in enumerate((3, 4)):
        vector = Operand("Long", [rng.randrange(length - 1) for _ in range(length)])
        matrix = Operand("Long", [rng.randrange(length) for _ in values], 3, 4)
        yield record(real, "indexSelect", Operand(real), x, dim, vector)
        yield record(real, "gather", Operand(real, others, 3, 4, written=True), x, dim, matrix)
        yield record(real, "cat", Operand(real), x, source, dim)
        for op, index, last in [
            ("indexAdd", vector, source),
            ("scatter", matrix, source),
            ("scatterAdd", matrix, source),
            ("scatterFill", matrix, C_TYPES[real](5)),
        ]:
            yield record(real, op, Operand(real, values, 3, 4, written=True), dim, index, last)


def products(real: str, rng: random.Random) -> Iterator[str]:
    """Of whole numbers, whose sums do not depend on the order that a BLAS adds them in."""

    def whole(*size: int) -> Operand:
        count = functools.reduce(operator.mul, size)
        return Operand(real, [rng.randint(1, 99) for _ in range(count)], *size)

    number = C_TYPES[real]
    yield record(
        real, "dot", whole(6), whole(2, 3), returns="Double" if real in FLOATING else "Long"
    )
    for op, sizes in [
        ("addmv", [[2], [2, 3], [3]]),
        ("addmm", [[2, 2], [2, 3], [3, 2]]),
        ("baddbmm", [[2, 1, 2], [2, 1, 3], [2, 3, 2]]),
    ]:
        t, a, b = (whole(*size) for size in sizes)
        yield record(real, op, Operand(real), number(2), t, number(3), a, b)
        if real in FLOATING:
            spoilt = Operand(real, [NAN] * functools.reduce(operator.mul, sizes[0]), *sizes[0])
            yield record(real, op, Operand(real), number(0), spoilt, number(1), a, b)


def lines() -> Iterator[str]:
    groups: List[Callable[[str, random.Random], Iterator[str]]]
    groups = [selections, scans, orderings, indexing, products]
    for seed, group in enumerate(groups):
        rng = random.Random(seed)
        for real in TYPES:
            yield from group(real, rng)
