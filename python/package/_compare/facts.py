"""What the helper process says of the examples and of `old`, and what it is asked to try."""

import dataclasses

type Shape = tuple[int, ...]


def is_inexact(dtype: str) -> bool:
    return "float" in dtype or "complex" in dtype


@dataclasses.dataclass(frozen=True)
class Like:
    """An array to make."""

    dtype: str
    shape: Shape
    low: float
    high: float
    structure: tuple[str, ...] = ()


@dataclasses.dataclass(frozen=True)
class Result:
    dtype: str
    shape: Shape
    is_finite: bool


@dataclasses.dataclass(frozen=True)
class Outcome:
    results: list[Result]
    written: set[str]  # The arguments that have changed.
    seconds: float

    def shapes(self) -> list[Shape]:
        return [result.shape for result in self.results]
