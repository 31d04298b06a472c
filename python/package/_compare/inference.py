"""Works out the declaration of a pair, by calling `old` in the helper process."""

import contextlib
import dataclasses
import math
import string
from collections.abc import Mapping
from typing import Any

from .._core import Error
from .._nursery import HelperEndedError, Nursery
from .calls import Example
from .facts import Like, Outcome, Result, is_inexact
from .pair import Plan
from .sizes import Axis, Reach, Shapes, Sizes

_SYMBOLS = [
    *"MNKPQRSTUVWL",
    *(f"{letter}{number}" for number in (1, 2) for letter in string.ascii_uppercase),
]
_GREATEST_SCALE = 2**12
_FEWEST_SORTED = 8
# Many kernels for a GPU hold a row in one block, and take none of 2^16 elements.
_REACH = {"cpu": Reach(70001, 0.005), "cuda": Reach(16411, 0.05)}


class Inference:
    def __init__(self, nursery: Nursery, example: Example, patience: float) -> None:
        self._nursery = nursery
        self._patience = patience
        self.example = example
        self.notes: list[str] = []
        self.domain: dict[str, list[float | str]] = {}
        self.plan = Plan(fixed=[])
        try:
            self.outcome: Outcome = self._ask("try_example")
        except (Error, HelperEndedError) as error:
            raise Error(f"compare: old fails on the examples: {error}") from None
        self.likes = self._choose_likes(self._ask("describe"))
        self._fix_what_cannot_be_drawn()
        self._forget_chance_order()
        self.plan.codes = {name: like.code for name, like in self.likes.items() if like.code}
        self.plan.places = self.outcome.places
        self.written = set(self.outcome.written)
        self.sizes = Sizes(
            {name: like.shape for name, like in self.likes.items()}, self.outcome, self._attempt
        )
        self.sizes.vary(
            self._pinned_axes(),
            [name for name in _SYMBOLS if name not in example.values],
            _REACH[example.backend],
        )
        self._shapes = self.sizes.shapes()
        for name, like in self.likes.items():
            (self._widen_reals if is_inexact(like.dtype) else self._bound_integers)(name)
        seen = self._try(self._at(self._shapes), seed=1, is_curious=True)
        self.written |= seen.written if seen else set()
        if not self.outcome.results and not self.written:
            raise Error("compare: old returns and writes nothing, so there is nothing to compare")
        if self._ask("is_random", self._at(self._shapes)):
            raise Error(
                "compare: old gives different results for the same arguments. Put a module in "
                "eval() mode, pass the random numbers in, or declare an op of `kind: random`"
            )
        self.has_truth = self._honours_float64()
        self._avoid_free_ties()
        self._spread_constant_parameters()

    def find_gradients(self) -> list[Result]:
        """Completes the plan, and returns what the parameters' gradients are like."""
        if self.written or self.sizes.decided:
            raise Error(
                "compare: gradients=True needs a function that leaves its arguments alone, "
                "and whose results' shapes do not depend on values"
            )
        floats = [name for name, like in self.likes.items() if is_inexact(like.dtype)]
        self.plan.inputs = [
            name for name in floats if name in self.example.wants_gradient
        ] or floats
        try:
            self.plan, parameters = self._ask("find_gradients", self._at(self._shapes), self.plan)
        except (Error, HelperEndedError) as error:
            raise Error(f"compare: old's backward pass fails: {error}") from None
        if self.plan.unmatched:
            names = ", ".join(self.plan.unmatched)
            self.notes.append(
                f"the gradients of {names} are not compared, as new has no such names"
            )
        if not self.plan.inputs and not parameters:
            raise Error("compare: gradients=True, but old has no gradient for any argument")
        return list(parameters)

    def _ask(self, method: str, *arguments: object) -> Any:
        return self._nursery.ask(method, *arguments, patience=self._patience)

    def _try(
        self, likes: Mapping[str, Like], seed: int = 0, is_curious: bool = False
    ) -> Outcome | None:
        try:
            outcome: Outcome = self._ask("try_like", likes, seed, is_curious)
        except HelperEndedError:
            return None
        except Error as error:
            if "CUDA error" in str(error) or "AcceleratorError" in str(
                error
            ):  # No later call would work.
                self._nursery.dismiss_helper()
            return None
        return outcome

    def _indexed_axes(self, like: Like) -> list[Axis]:
        """Those that the values could be indices or lengths of."""
        if (
            is_inexact(like.dtype)
            or like.dtype in ("bool", "int8", "uint8")
            or "permutation" in like.structure
        ):
            return []
        return [
            (name, d)
            for name, other in self.likes.items()
            for d, size in enumerate(other.shape)
            if size >= like.high >= -like.low - 1
        ]

    def _at(self, shapes: Shapes, /, **changes: Like) -> dict[str, Like]:
        likes = {}
        for name, like in self.likes.items():
            room = [
                shapes[other][d] - (self.likes[other].shape[d] > like.high)
                for other, d in self._indexed_axes(like)
            ]
            high = max(min([like.high, *room]), 0) if room else like.high
            likes[name] = dataclasses.replace(
                changes.get(name) or dataclasses.replace(like, low=min(like.low, high), high=high),
                shape=shapes[name],
            )
        return likes

    def _attempt(self, shapes: Shapes, seed: int) -> Outcome | None:
        return self._try(self._at(shapes), seed)

    def _choose_likes(self, choices: Mapping[str, list[Like]]) -> dict[str, Like]:
        has_reals = any(len(each) == 1 and is_inexact(each[0].dtype) for each in choices.values())
        likes = {}
        for name, (plain, *coded) in choices.items():
            is_data = name in self.outcome.written | self.example.wants_gradient
            likes[name] = coded[0] if coded and has_reals and not is_data else plain
            if (code := likes[name].code) and code.other is None:
                self.notes.append(f"-1 in {name} stands for {code.marked}")
            elif code:
                self.notes.append(f"{name} stands for a mask of {code.marked:g} and {code.other:g}")
        return likes

    def _forget_chance_order(self) -> None:
        """A linspace is any data, unless there are other arrays that it could be the edges for."""
        is_alone = len({like.shape for like in self.likes.values()}) == 1
        for name, like in self.likes.items():
            is_short = not is_inexact(like.dtype) and math.prod(like.shape) < _FEWEST_SORTED
            if "sorted" in like.structure and (is_alone or is_short):
                self.likes[name] = dataclasses.replace(like, structure=())

    def _avoid_free_ties(self) -> None:
        reals = [name for name, like in self.likes.items() if is_inexact(like.dtype) and like.shape]
        if len(reals) != 1 or not any(each.dtype == "int64" for each in self.outcome.results):
            return
        like = self.likes[reals[0]]
        shapes = self.sizes.shapes(
            {name: 3 * each.base for name, each in self.sizes.symbols.items()}
        )
        with contextlib.suppress(Error, HelperEndedError):
            if self._ask("breaks_ties_freely", self._at(shapes)):
                self.likes[reals[0]] = dataclasses.replace(like, structure=("distinct",))
                self.notes.append("there are no ties, since old puts them in no particular order")

    def _spread_constant_parameters(self) -> None:
        for name, value in self._ask("find_constant_parameters").items():
            if value is None:
                self.notes.append(f"{name} is all one number, so a wrong use of it may go unseen")
            else:
                self.plan.spread[name] = value
        if self.plan.spread:
            names = ", ".join(self.plan.spread)
            self.notes.append(f"{names}: all one number, and so drawn anew for both modules")

    def _fix_what_cannot_be_drawn(self) -> None:
        def is_offsets(like: Like) -> bool:
            sizes = {size for other in self.likes.values() for size in other.shape}
            return (
                not is_inexact(like.dtype)
                and like.structure == ("sorted",)
                and like.low == 0
                and like.high in sizes
            )

        self.plan.fixed = [name for name, like in self.likes.items() if is_offsets(like)]
        drawn = {name: like for name, like in self.likes.items() if name not in self.plan.fixed}
        was_finite = all(result.finite == 1 for result in self.outcome.results)

        def is_taken(likes: Mapping[str, Like]) -> bool:
            outcome = self._try(likes, seed=1)
            return outcome is not None and (
                not was_finite
                or any(result.finite > 0.5 for result in outcome.results)
                or not outcome.results
            )

        if not is_taken(drawn):
            self.plan.fixed += [
                name for name, like in drawn.items() if not is_taken({name: like})
            ] or list(drawn)[1:]
        self._fixed_sizes = {
            size
            for name in self.plan.fixed
            for size in (
                *self.likes[name].shape,
                self.likes[name].shape[0] - 1 if self.likes[name].shape else 0,
                self.likes[name].high,
            )
        }
        self.likes = {
            name: like for name, like in self.likes.items() if name not in self.plan.fixed
        }
        if not self.likes:
            raise Error(
                "compare: old takes the examples but no values like them; declare the op, "
                "with `structure` or `domain`, for thaw.check"
            )
        if self.plan.fixed:
            self.notes.append(
                f"{' and '.join(self.plan.fixed)} cannot be drawn, and will be as in the example"
            )

    def _pinned_axes(self) -> set[Axis]:
        """A number among the arguments may be a size that only `new` reads."""
        numbers = {each for each in self.example.whole_numbers if each > 1} | self._fixed_sizes
        pinned = {
            (name, d)
            for name, like in self.likes.items()
            for d, size in enumerate(like.shape)
            if size > 1 and (size in numbers or math.prod(like.shape) in numbers)
        }
        if sizes := sorted({self.likes[name].shape[d] for name, d in pinned}):
            self.notes.append(
                f"a size of {' or '.join(map(str, sizes))} is not varied, "
                "since another argument may stand for it"
            )
        return pinned

    def _is_finite(self, name: str, low: float, high: float) -> bool:
        outcome = self._try(
            self._at(
                self._shapes, **{name: dataclasses.replace(self.likes[name], low=low, high=high)}
            )
        )
        return outcome is not None and all(result.finite == 1 for result in outcome.results)

    def _widen_reals(self, name: str) -> None:
        like = self.likes[name]
        most = max(-like.low, like.high)
        # An example from rand() would never show what is done with a negative number.
        if like.low * like.high >= 0 and most > 0 and self._is_finite(name, -most, most):
            like = self.likes[name] = dataclasses.replace(like, low=-most, high=most)
        scale = (
            min(_GREATEST_SCALE, 60000 / most)
            if like.dtype == "float16" and most > 0
            else _GREATEST_SCALE
        )
        scaled = dataclasses.replace(like, low=like.low * scale, high=like.high * scale)
        if seen := self._try(self._at(self._shapes, **{name: scaled}), is_curious=True):
            self.written |= seen.written
        else:  # Probabilities, perhaps.
            end = 1 if most <= 1 else most
            self.domain[name] = [-end if like.low < 0 else 0, end if like.high > 0 else 0]

    def _bound_integers(self, name: str) -> None:
        like = self.likes[name]
        if like.dtype == "bool" or "permutation" in like.structure:
            return
        axes = self._indexed_axes(like)
        ends: dict[str, str] = {}
        for text, symbol in self.sizes.symbols.items():
            if not any(axis in symbol.axes for axis in axes):
                continue
            ends[text] = f"{text} - 1" if symbol.example > like.high else text
            # What is past all the sizes indexes this one alone, once it is that long.
            sizes = [size for shape in self._shapes.values() for size in shape if size < 256]
            far = symbol.at_least(max(sizes, default=0) + 1)
            beyond = dataclasses.replace(like, low=0, high=far - 1)
            is_index = self._try(self._at(self.sizes.shapes({text: far}), **{name: beyond}))
            if (
                is_index
                and far > symbol.base
                and not self._try(self._at(self._shapes, **{name: beyond}))
            ):
                self.domain[name] = [-1 if like.low < 0 else 0, f"{text} - 1"]
                return
        high: float | str = int(like.high)
        for end in ends.values():
            high = f"min({high}, {end})"
        self.domain[name] = [int(min(like.low, 1) if ends else like.low), high]

    def _honours_float64(self) -> bool:
        dtypes = [each.dtype for each in self.outcome.results] + [
            self.likes[name].dtype for name in self.written
        ]
        inputs = [like.dtype for like in self.likes.values()]
        if not any(
            is_inexact(each) and each not in ("float64", "complex128") for each in inputs + dtypes
        ):
            return False
        try:
            outcome = dataclasses.replace(self.outcome, written=self.written)
            return bool(self._ask("honours_float64", self._at(self._shapes), outcome))
        except (Error, HelperEndedError):
            return False
