"""Finds which of the examples' sizes can vary, together with which others, and how far.

Whatever `old` would accept but `new` cannot be expected to is a false alarm. So two sizes that may
be one stay one, and a size stays as it is unless `old` is seen to take others.
"""

import dataclasses
import itertools
import math
from collections.abc import Callable, Mapping, Sequence

from .facts import Outcome, Shape
from .fitting import affine, fit, influences

type Axis = tuple[str, int]
type Shapes = dict[str, Shape]

_LONG = (129, 1031, 4099, 16411, 70001)
_MOST_ELEMENTS = 1 << 21
_MOST_SUBSETS = 48


@dataclasses.dataclass
class Reach:
    """How far a size is taken."""

    longest: int
    seconds: float  # After a call that takes longer, the next could take 16 times that.


@dataclasses.dataclass
class Symbol:
    axes: dict[Axis, tuple[int, int]]  # The size of each is the symbol times one plus the other.
    example: int
    base: int  # A small value that `old` takes.
    step: int = 1
    low: int = 0
    high: int = 0

    def at_least(self, size: int) -> int:
        return -(-size // self.step) * self.step


class Sizes:
    def __init__(
        self, examples: Shapes, example: Outcome, attempt: Callable[[Shapes, int], Outcome | None]
    ) -> None:
        """`attempt` calls `old` on those shapes, with values from a seed. None is a refusal."""
        self._examples = examples
        self._ranks = [len(shape) for shape in example.shapes()]
        self._attempt = attempt
        self._tried: dict[tuple[Shape, ...], Outcome | None] = {tuple(examples.values()): example}
        self._long: list[dict[str, int]] = []
        self._base = {
            (name, d): size for name, shape in examples.items() for d, size in enumerate(shape)
        }
        self._decided_names: Sequence[str] = ()
        self.symbols: dict[str, Symbol] = {}
        self.results: list[list[int | str]] = [list(shape) for shape in example.shapes()]
        self.decided: list[str] = []  # Sizes that depend on the values.

    def vary(self, pinned: set[Axis], names: Sequence[str], reach: Reach) -> None:
        """`names` are for the symbols."""
        groups = [group for group in self._groups() if not pinned & {*group}]
        for number, group in enumerate(groups):
            self._shrink(group, 10 + number)
        found: list[Symbol] = []
        stuck: list[list[Axis]] = []
        for group in groups:
            parts, rest = self._split(group)
            found += [self._symbol(dict.fromkeys(part, (1, 0)), part[0]) for part in parts]
            stuck += [rest] if rest else []
        found += self._relate(stuck)
        order = list(self._base)
        found.sort(key=lambda symbol: min(map(order.index, symbol.axes)))
        self.symbols = dict(zip(names[1:] if len(found) == 1 else names, found, strict=False))
        self._decided_names = names[len(found) + 1 :]
        self._settle()
        for name in self.symbols:
            self._find_least(name)
        for name in self.symbols:
            self._find_greatest(name, reach)
        while not self._fit_results():
            self._settle()
        self._allow_empty()

    def declared(self, name: str) -> list[int | str]:
        sizes: list[int | str] = list(self._examples[name])
        for text, symbol in self.symbols.items():
            for (owner, d), (factor, offset) in symbol.axes.items():
                if owner == name:
                    sizes[d] = affine({text: factor}, offset)
        return sizes

    def shapes(self, values: Mapping[str, int] | None = None) -> Shapes:
        """With the other symbols at their bases."""
        changes: dict[Axis, int] = {}
        for name, value in (values or {}).items():
            changes |= {
                axis: factor * value + offset
                for axis, (factor, offset) in self.symbols[name].axes.items()
            }
        return self._shapes(changes)

    def _shapes(self, changes: Mapping[Axis, int]) -> Shapes:
        sizes = self._base | dict(changes)
        return {
            name: tuple(sizes[name, d] for d in range(len(shape)))
            for name, shape in self._examples.items()
        }

    def _outcome(self, shapes: Shapes) -> Outcome | None:
        key = tuple(shapes.values())
        if key not in self._tried:
            outcome = (
                self._attempt(shapes, 0)
                if all(size >= 0 for shape in key for size in shape)
                else None
            )
            is_alike = (
                outcome is not None and [len(shape) for shape in outcome.shapes()] == self._ranks
            )
            self._tried[key] = outcome if is_alike else None
        return self._tried[key]

    def _groups(self) -> list[list[Axis]]:
        """Axes of one size, the largest first. A 1 broadcasts, unless it may be a batch."""
        by_size: dict[int, list[Axis]] = {}
        rank = len(next(iter(self._examples.values()), ()))
        has_batch_of_one = rank > 1 and next(iter(self._base.values())) == 1
        for (name, d), size in self._base.items():
            if size > 1 or (
                size == 1 and d == 0 and has_batch_of_one and len(self._examples[name]) == rank
            ):
                by_size.setdefault(size, []).append((name, d))
        return [by_size[size] for size in sorted(by_size, reverse=True)]

    def _shrink(self, group: list[Axis], small: int) -> None:
        """So that the many calls to come are quick."""
        size = self._base[group[0]]
        halves = [
            size >> shift
            for shift in range(size.bit_length(), 0, -1)
            if size % (1 << shift) == 0 and size >> shift >= 8
        ]
        for wish in [small, *halves] if size > 24 else []:
            if self._outcome(self._shapes(dict.fromkeys(group, wish))):
                self._base |= dict.fromkeys(group, wish)
                return

    def _is_free(self, axes: Mapping[Axis, tuple[int, int]], base: int) -> bool:
        return all(
            self._outcome(
                self._shapes(
                    {
                        axis: factor * base * times + offset
                        for axis, (factor, offset) in axes.items()
                    }
                )
            )
            for times in (2, 3)
        )

    def _split(self, group: list[Axis]) -> tuple[list[list[Axis]], list[Axis]]:
        """The parts that vary apart from each other, and the axes that do not vary."""
        base = self._base[group[0]]

        def is_free(axes: Sequence[Axis]) -> bool:
            return self._is_free(dict.fromkeys(axes, (1, 0)), base)

        def partition(units: list[list[Axis]]) -> tuple[list[list[Axis]], list[Axis]]:
            parts = []
            subsets = itertools.chain.from_iterable(
                itertools.combinations(units, count) for count in range(1, len(units))
            )
            for subset in itertools.islice(subsets, _MOST_SUBSETS):
                if all(unit in units for unit in subset) and is_free(
                    axes := [axis for unit in subset for axis in unit]
                ):
                    parts.append(axes)
                    units = [unit for unit in units if unit not in subset]
            rest = [axis for unit in units for axis in unit]
            return ([*parts, rest], []) if rest and is_free(rest) else (parts, rest)

        # Queries and keys of one shape may have to be, though a formula would take any.
        twins: dict[object, list[Axis]] = {}
        for name, d in group:
            twins.setdefault((self._examples[name], d) if base > 1 else None, []).append((name, d))
        parts, rest = partition(list(twins.values()))
        if len(parts) == 1 and not rest and len(twins) > 1:  # Such as a product of square matrices.
            return partition([[axis] for axis in group])
        return parts, rest

    def _symbol(self, axes: dict[Axis, tuple[int, int]], leader: Axis) -> Symbol:
        return Symbol(axes, self._examples[leader[0]][leader[1]], self._base[leader])

    def _relate(self, stuck: list[list[Axis]]) -> list[Symbol]:
        """Sizes that vary only in pairs, such as N and 2 * N, or N and N + 1."""
        found = []
        for longer, shorter in itertools.combinations(list(stuck), 2):
            a, b = (self._base[each[0]] for each in (longer, shorter))
            relation = (1, 1) if a == b + 1 else (a // b, 0) if a % b == 0 else None
            if relation is None or longer not in stuck or shorter not in stuck:
                continue
            axes = dict.fromkeys(shorter, (1, 0)) | dict.fromkeys(longer, relation)
            if self._is_free(axes, b):
                found.append(self._symbol(axes, shorter[0]))
                stuck[:] = [each for each in stuck if each not in (longer, shorter)]
        return found

    def _settle(self) -> None:
        """Gives what does not vary its example's size. If `old` refuses that, nothing varies."""
        varied = {axis for symbol in self.symbols.values() for axis in symbol.axes}
        self._base |= {
            (name, d): self._examples[name][d] for name, d in self._base if (name, d) not in varied
        }
        if self.symbols and not self._outcome(self.shapes()):
            self.symbols.clear()
            self._settle()

    def _find_least(self, name: str) -> None:
        symbol = self.symbols[name]

        def is_taken(value: int) -> bool:
            return self._outcome(self.shapes({name: value})) is not None

        common = math.gcd(symbol.base, symbol.example)
        steps = (step for step in range(1, min(common, 256) + 1) if common % step == 0)
        symbol.step = next(
            (
                step
                for step in steps
                if is_taken(symbol.base + step) and is_taken(symbol.base + 2 * step)
            ),
            common,
        )
        refused, taken = 0, symbol.base // symbol.step
        while taken - refused > 1:
            middle = 1 if refused == 0 else (refused + taken) // 2
            refused, taken = (
                (refused, middle) if is_taken(middle * symbol.step) else (middle, taken)
            )
        symbol.low = taken * symbol.step

    def _find_greatest(self, name: str, reach: Reach) -> None:
        """As in a check, the other sizes are small meanwhile."""
        symbol = self.symbols[name]
        others = {key: max(each.low, each.at_least(2)) for key, each in self.symbols.items()}
        if not self._outcome(self.shapes(others)):
            others = self._bases()
        symbol.high = max(3 * symbol.base, symbol.example)
        for value in (
            symbol.at_least(wish) for wish in _LONG if symbol.base < wish <= reach.longest
        ):
            shapes = self.shapes(others | {name: value})
            if max(map(math.prod, shapes.values())) > _MOST_ELEMENTS or not (
                seen := self._outcome(shapes)
            ):
                return
            self._long.append(others | {name: value})
            symbol.high = max(symbol.high, value)
            patience = reach.seconds * (16 if value < _LONG[1] else 1)
            if seen.seconds > patience:  # It may have been compiled for this shape.
                seen = self._attempt(shapes, 0) or seen
            if (
                seen.seconds > patience
                or max(map(math.prod, seen.shapes()), default=0) > _MOST_ELEMENTS // 4
            ):
                return

    def _bases(self) -> dict[str, int]:
        return {name: symbol.base for name, symbol in self.symbols.items()}

    def _observations(self) -> list[tuple[dict[str, int], Outcome]]:
        base = self._bases()
        trials = [base, *({name: each[name] for name in base} for each in self._long)]
        for name, symbol in self.symbols.items():
            near = [symbol.base + symbol.step * count for count in (1, 2, 3)]
            trials += [
                base | {name: value}
                for value in (*near, symbol.low, 2 * symbol.base, 3 * symbol.base)
            ]
        for turn in (1, 2):
            symbols = enumerate(self.symbols.items())
            trials.append(
                {
                    name: each.base + each.step * ((3 * i + 2) * turn % 7)
                    for i, (name, each) in symbols
                }
            )
        trials.append({name: symbol.example for name, symbol in self.symbols.items()})
        return [(sizes, seen) for sizes in trials if (seen := self._outcome(self.shapes(sizes)))]

    def _fit_results(self) -> bool:
        """False if it has had to give up a symbol."""
        seen = self._observations()
        if not seen:
            return True
        larger = self.shapes({name: 2 * symbol.base for name, symbol in self.symbols.items()})
        draws = [
            outcome.shapes() for seed in (1, 2, 3, 4) if (outcome := self._attempt(larger, seed))
        ]
        decided: dict[tuple[int, ...], str] = {}
        for r, rank in enumerate(self._ranks):
            for d in range(rank):
                drawn = tuple(shapes[r][d] for shapes in draws if len(shapes[r]) == rank)
                sizes = [(values, outcome.shapes()[r][d]) for values, outcome in seen]
                if d == 0 and len(set(drawn)) > 1:
                    self.results[r][d] = decided.setdefault(
                        drawn, self._decided_names[len(decided)]
                    )
                elif len(set(drawn)) > 1:
                    raise ValueError(
                        "compare: only the first size of a result may depend on values"
                    )
                elif (formula := fit(sizes)) is not None:
                    self.results[r][d] = int(formula) if formula.isdigit() else formula
                else:
                    for name in influences(sizes) or list(self.symbols):
                        del self.symbols[name]
                    return False
        self.decided = list(decided.values())
        return True

    def _allow_empty(self) -> None:
        """Only of a batch, for which it is plain what the result must be."""
        for name, symbol in self.symbols.items():
            is_batch = next(iter(self._base)) in symbol.axes and all(d == 0 for _, d in symbol.axes)
            if (
                is_batch
                and symbol.low == symbol.step
                and self.results
                and all(shape[:1] == [name] for shape in self.results)
            ):
                outcome = self._outcome(self.shapes({name: 0}))
                symbol.low = (
                    0
                    if outcome and all(shape[0] == 0 for shape in outcome.shapes())
                    else symbol.low
                )
