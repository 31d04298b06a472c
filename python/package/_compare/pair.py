"""The two functions and their example, as the helper and the workers use them."""

import dataclasses
import functools
import json
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import _nursery
from .._core import Error
from .calls import Example, library_of, results_of
from .facts import Like, Outcome, Result, is_inexact

if TYPE_CHECKING:  # It needs NumPy, which `import thaw` does not.
    from .libraries import NumPy

type Function = Callable[..., Any]

PLAN = "plan.json"


@dataclasses.dataclass
class Plan:
    """What was decided after the workers' parent had been started."""

    fixed: list[str]  # Arrays that keep the example's values, and are not declared.
    # What the backward pass has a gradient for: arguments, and then a module's parameters.
    inputs: list[str] = dataclasses.field(default_factory=list)
    parameters: list[str] = dataclasses.field(default_factory=list)

    def save(self, folder: Path) -> None:
        (folder / PLAN).write_text(json.dumps(dataclasses.asdict(self)))


@dataclasses.dataclass
class Pair:
    sides: tuple[_nursery.Function, _nursery.Function]
    example: Example

    @property
    def old(self) -> Function:
        return self.sides[0].get()

    @property
    def new(self) -> Function:
        return self.sides[1].get()

    def load(self) -> None:
        for side in self.sides:
            side.get()

    @property
    def _arrays(self) -> "NumPy":
        from .libraries import library

        return library(self.example.library, self.example.backend)

    @functools.cached_property
    def _truth(self) -> Function:
        return self._arrays.in_float64(self.old)

    def _call(self, side: str, values: Mapping[str, Any]) -> list[Any]:
        """The arrays that are not among the values are the example's."""
        take = self._arrays.widen if side == "_truth" else self._arrays.copy
        fixed = {
            name: take(each) for name, each in self.example.arrays().items() if name not in values
        }
        return results_of(
            self.example.call(getattr(self, side), {**self.example.values, **fixed, **values})
        )

    def _pull_back(
        self, side: str, plan: Plan, values: Mapping[str, Any], cotangents: Sequence[Any]
    ) -> list[Any]:
        from .libraries import is_differentiable

        def forward(inputs: list[Any]) -> list[Any]:
            results = self._call(side, {**values, **dict(zip(plan.inputs, inputs, strict=True))})
            return [each for each in results if is_differentiable(self._arrays, each)]

        known = self._arrays.parameters(getattr(self, side))
        parameters = [known[name] for name in plan.parameters]
        return self._arrays.pull_back(
            forward, [values[name] for name in plan.inputs], parameters, cotangents
        )

    def bindings(self, folder: Path) -> dict[str, Function]:
        plan = Plan(**json.loads((folder / PLAN).read_text()))
        names = [name for name in self.example.values if name not in plan.fixed]

        def forward(side: str, *values: Any) -> list[Any]:
            with self._arrays.calling(wide=side == "_truth"):
                return self._call(side, dict(zip(names, values, strict=True)))

        def backward(side: str, *values: Any) -> list[Any]:
            named = dict(zip(names, values, strict=False))
            with self._arrays.calling(wide=side == "_truth"):
                gradients = self._pull_back(side, plan, named, values[len(names) :])
            for name, gradient in zip(plan.inputs + plan.parameters, gradients, strict=True):
                if gradient is None:
                    raise RuntimeError(f"there is no gradient for {name}")
            return gradients

        return {
            f"{side.strip('_')}_{each.__name__}": functools.partial(each, side)
            for side in ("old", "new", "_truth")
            for each in (forward, backward)
        }

    # The rest is for the helper.

    def describe(self) -> dict[str, Like]:
        from . import values

        arrays = self._arrays
        return {
            name: values.describe(arrays.read(each), arrays.dtype_of(each))
            for name, each in self.example.arrays().items()
        }

    def spell_example(self) -> dict[str, str]:
        from . import values

        return {
            name: values.spell(self._arrays.read(each))
            for name, each in self.example.arrays().items()
        }

    def _make(self, likes: Mapping[str, Like], seed: int) -> dict[str, Any]:
        from . import values

        return {
            name: self._arrays.make(values.draw(like, seed and seed + 101 * i), like.dtype)
            for i, (name, like) in enumerate(likes.items())
        }

    def _read(self, result: Any) -> tuple[str, Any]:
        import numpy as np

        if library_of(result) == self.example.library:
            return self._arrays.dtype_of(result), self._arrays.read(result)
        if not isinstance(result, int | float | complex | np.generic):
            raise Error(
                f"it returns a {type(result).__name__}, which is neither a number "
                "nor an array of the examples' kind"
            )
        return np.asarray(result).dtype.name, np.asarray(result)

    def _observe(self, given: dict[str, Any], is_curious: bool) -> tuple[Outcome, list[Any]]:
        import numpy as np

        before = {name: self._arrays.read(each) for name, each in given.items() if is_curious}
        start, cycles = time.perf_counter(), time.process_time()
        with self._arrays.calling():
            results = [self._read(each) for each in self._call("old", given)]
        # The first grows with the load of the machine, and the second with the number of threads.
        seconds = min(time.perf_counter() - start, time.process_time() - cycles)
        written = {
            name
            for name, values in before.items()
            if not np.array_equal(values, self._arrays.read(given[name]), equal_nan=True)
        }
        described = [
            Result(dtype, values.shape, bool(np.isfinite(values).all()))
            for dtype, values in results
        ]
        return Outcome(described, written, seconds), [values for _, values in results]

    def try_like(self, likes: Mapping[str, Like], seed: int, is_curious: bool) -> Outcome:
        """Calls `old` on new arrays. Only if `is_curious` does it look for writes."""
        return self._observe(self._make(likes, seed), is_curious)[0]

    def try_example(self) -> Outcome:
        return self._observe(
            {name: self._arrays.copy(each) for name, each in self.example.arrays().items()}, True
        )[0]

    def is_random(self, likes: Mapping[str, Like]) -> bool:
        """A sum in another order, as atomics give, does not count."""
        import numpy as np

        first, second = (self._observe(self._make(likes, 1), False)[1] for _ in range(2))
        for a, b in zip(first, second, strict=True):
            finite = np.isfinite(a) & np.isfinite(b) if a.shape == b.shape else None
            if finite is None or np.abs(a * 1.0 - b)[finite].max(initial=0) > 0.05 * np.abs(
                a[finite] * 1.0
            ).max(initial=0):
                return True
        return False

    def honours_float64(self, likes: Mapping[str, Like], outcome: Outcome) -> bool:
        """Whether `old` in float64 notices a change of an input that its dtype would lose."""
        import numpy as np

        arrays = self._arrays
        given = {
            name: arrays.read(arrays.widen(each)) for name, each in self._make(likes, 1).items()
        }

        def run(changed: str = "", factor: float = 1) -> list[Any]:
            wide = {
                name: arrays.make(each * factor if name == changed else each, each.dtype.name)
                for name, each in given.items()
            }
            with arrays.calling(wide=True):
                results = self._call("_truth", wide) + [
                    wide[name] for name in sorted(outcome.written)
                ]
            return [self._read(each)[1] for each in results]

        def differs(a: list[Any], b: list[Any]) -> bool:
            return not all(np.array_equal(x, y, equal_nan=True) for x, y in zip(a, b, strict=True))

        plain = run()
        if any(
            is_inexact(result.dtype) and each.dtype.name not in ("float64", "complex128")
            for result, each in zip(outcome.results, plain, strict=False)
        ):
            return False
        for name, like in likes.items():
            # Halves may well be computed in float32, and a softmax hardly feels a scale.
            slight = (
                2.0**-16
                if like.dtype in ("float16", "bfloat16") or "float8" in like.dtype
                else 2.0**-34
            )
            if (
                is_inexact(like.dtype)
                and not differs(plain, run(name, 1 - slight))
                and differs(plain, run(name, 1 - 2.0**-6))
            ):
                return False
        return True

    def find_gradients(self, likes: Mapping[str, Like], plan: Plan) -> tuple[Plan, list[Result]]:
        """Keeps the inputs that `old` has a gradient for, and adds the parameters of both."""
        given = self._make(likes, 1)
        results = [
            each
            for each in self._observe(self._make(likes, 1), False)[0].results
            if is_inexact(each.dtype)
        ]
        cotangents = list(
            self._make(
                {str(i): Like(each.dtype, each.shape, -1, 1) for i, each in enumerate(results)}, 1
            ).values()
        )
        theirs = self._arrays.parameters(self.new)
        ours = {
            name: each
            for name, each in self._arrays.parameters(self.old).items()
            if name in theirs and theirs[name].shape == each.shape
        }
        plan.parameters = list(ours)
        gradients = dict(
            zip(
                plan.inputs + [f".{name}" for name in ours],
                self._pull_back("old", plan, given, cotangents),
                strict=True,
            )
        )
        plan.inputs = [name for name in plan.inputs if gradients[name] is not None]
        plan.parameters = [name for name in ours if gradients[f".{name}"] is not None]
        return plan, [
            Result(self._arrays.dtype_of(ours[name]), tuple(ours[name].shape), True)
            for name in plan.parameters
        ]
