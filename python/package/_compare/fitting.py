"""Finds the formula of a result's size, from the sizes that it had."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

type Sizes = Mapping[str, int]
type Formula = tuple[str, Callable[[Sizes], int]]


def affine(terms: Mapping[str, int], constant: int) -> str:
    """Such as "2 * N - K + 1"."""
    words = [
        ("-" if factor < 0 else "+", term if abs(factor) == 1 else f"{abs(factor)} * {term}")
        for term, factor in terms.items()
        if factor
    ]
    words += [("-" if constant < 0 else "+", str(abs(constant)))] if constant or not words else []
    return " ".join(itertools.chain(*sorted(words, key=lambda word: word[0]))).removeprefix("+ ")


def _cores(symbols: Sequence[str], most: int) -> Iterator[Formula]:
    """What a size may be a multiple of, but for a constant. The simplest come first."""
    yield " * ".join(symbols), lambda sizes: math.prod(sizes[each] for each in symbols)
    if len(symbols) == 2:
        a, b = symbols
        yield f"min({a}, {b})", lambda sizes: min(sizes[a], sizes[b])
        yield f"max({a}, {b})", lambda sizes: max(sizes[a], sizes[b])
    if len(symbols) > 1:
        return
    [n] = symbols
    yield f"{n} * {n}", lambda sizes: sizes[n] ** 2
    yield f"min({n}, {most})", lambda sizes: min(sizes[n], most)
    for divisor in (*range(2, 17), 32, 64, 128, 256, 512, 1024):
        for shift in range(divisor) if divisor <= 16 else (0, divisor - 1):
            text = f"floor(({n} + {shift}) / {divisor})" if shift else f"floor({n} / {divisor})"
            yield text, lambda sizes, shift=shift, divisor=divisor: (sizes[n] + shift) // divisor  # type: ignore[misc]


def influences(seen: Sequence[tuple[Sizes, int]]) -> dict[str, tuple[int, int]]:
    """Each symbol that alone has changed the size, with the change of the size and its own."""
    found = {}
    for (before, old), (after, new) in itertools.combinations(seen, 2):
        changed = [name for name in before if after[name] != before[name]]
        if len(changed) == 1 and new != old:
            found[changed[0]] = (new - old, after[changed[0]] - before[changed[0]])
    return {name: found[name] for name in seen[0][0] if name in found}


def fit(seen: Sequence[tuple[Sizes, int]]) -> str | None:
    base, usual = seen[0]
    slopes = {name: rise // run for name, (rise, run) in influences(seen).items()}
    constant = usual - sum(slope * base[name] for name, slope in slopes.items())
    if all(
        size == constant + sum(slope * sizes[name] for name, slope in slopes.items())
        for sizes, size in seen
    ):
        return affine(slopes, constant)
    for text, core in _cores(list(slopes), max(size for _, size in seen)) if slopes else ():
        other, size = max(seen, key=lambda each: abs(core(each[0]) - core(base)))
        factor = (size - usual) // ((core(other) - core(base)) or 1)
        constant = usual - factor * core(base)
        if all(size == factor * core(sizes) + constant for sizes, size in seen):
            return affine({text: factor}, constant)
    return None
