"""What the helper process says of the examples and of `old`, and what it is asked to try."""

import dataclasses

type Shape = tuple[int, ...]


def is_inexact(dtype: str) -> bool:
    return "float" in dtype or "complex" in dtype


def is_narrow(dtype: str) -> bool:
    return dtype.endswith("float16") or "float8" in dtype


@dataclasses.dataclass(frozen=True)
class Code:
    """How a declared array stands for one whose values no range describes.

    Bools stand for a mask of `marked` and `other`. Without `other`, -1 stands for `marked`.
    """

    dtype: str
    marked: float
    other: float | None = None


@dataclasses.dataclass(frozen=True)
class Like:
    """An array to make."""

    dtype: str
    shape: Shape
    low: float
    high: float
    structure: tuple[str, ...] = ()
    code: Code | None = None


@dataclasses.dataclass(frozen=True)
class Result:
    dtype: str
    shape: Shape
    finite: float  # The share of its elements that are.


@dataclasses.dataclass(frozen=True)
class Outcome:
    results: list[Result]
    places: list[tuple[int, str | None]]  # See calls.places_of.
    written: set[str]  # The arguments that have changed.
    seconds: float

    def shapes(self) -> list[Shape]:
        return [result.shape for result in self.results]
