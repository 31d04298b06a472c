"""What the helper process finds out about a pair, on request."""

import dataclasses
import time
from collections.abc import Mapping
from typing import Any

from .._core import Error
from .calls import library_of, places_of, results_of
from .facts import Like, Outcome, Result, is_inexact, is_narrow
from .pair import Pair, Plan


class Probe(Pair):
    def describe(self) -> dict[str, list[Like]]:
        """What each array is like, and then what an array that could stand for it is like."""
        from . import values

        likes = {}
        for name, array in self.example.arrays().items():
            read, dtype = self._arrays.read(array), self._arrays.dtype_of(array)
            likes[name] = [values.describe(read, dtype)]
            if code := values.find_code(read, dtype):
                encoded = values.encode(read, code)
                like = values.describe(encoded, encoded.dtype.name)
                likes[name].append(dataclasses.replace(like, code=code))
        return likes

    def spell_example(self, likes: Mapping[str, Like]) -> dict[str, str]:
        from . import values

        read = {name: self._arrays.read(self.example.values[name]) for name in likes}
        return {name: values.spell(values.encode(read[name], likes[name].code)) for name in likes}

    def find_constant_parameters(self) -> dict[str, float | None]:
        """Each with its value if `new` has the same, under the same name."""
        theirs = self._arrays.parameters(self.new)
        found: dict[str, float | None] = {}
        for name, each in self._arrays.parameters(self.old).items():
            values = self._arrays.read(each)
            if values.size > 1 and values.dtype.kind == "f" and (values == values.flat[0]).all():
                other = self._arrays.read(theirs[name]) if name in theirs else values[:0]
                is_shared = other.shape == values.shape and (other == values).all()
                found[name] = float(values.flat[0]) if is_shared else None
        return found

    def breaks_ties_freely(self, likes: Mapping[str, Like]) -> bool:
        """Whether the indices that `old` gives are out of order among equal values."""
        import numpy as np

        [name] = (name for name, like in likes.items() if is_inexact(like.dtype) and like.shape)
        # A sort may notice that equal values alone are in order already.
        is_high = np.arange(likes[name].shape[-1]) % 3 > 0
        tied = np.broadcast_to(1.0 + is_high, likes[name].shape)
        given = self._make(likes, 1) | {name: self._arrays.make(tied, likes[name].dtype)}
        for each in self._observe(given, False)[1]:
            row = (
                each.reshape(-1, each.shape[-1])[0] if each.ndim and each.size else each.ravel()[:0]
            )
            if (
                each.dtype == np.int64
                and len(set(row)) == len(row)
                and ((row >= 0) & (row < tied.shape[-1])).all()
            ):
                for among in (is_high, ~is_high):
                    taken = row[among[row]]
                    if len(row) > 1 and (taken != np.flatnonzero(among)[: len(taken)]).any():
                        return True
        return False

    def _make(self, likes: Mapping[str, Like], seed: int) -> dict[str, Any]:
        from . import values

        made = {}
        for i, (name, like) in enumerate(likes.items()):
            array = self._arrays.make(values.draw(like, seed and seed + 101 * i), like.dtype)
            made[name] = array if like.code is None else self._arrays.decode(array, like.code)
        return made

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
            returned = self._return("old", given)
            results = [self._read(each) for each in results_of(returned)]
        # The first grows with the load of the machine, and the second with the number of threads.
        seconds = min(time.perf_counter() - start, time.process_time() - cycles)
        written = {
            name
            for name, values in before.items()
            if not np.array_equal(values, self._arrays.read(given[name]), equal_nan=True)
        }
        described = [
            Result(dtype, values.shape, float(np.isfinite(values).mean()) if values.size else 1)
            for dtype, values in results
        ]
        return Outcome(described, places_of(returned), written, seconds), [
            each for _, each in results
        ]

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

        (outcome, first), (_, second) = (
            self._observe(self._make(likes, 1), False) for _ in range(2)
        )
        for result, a, b in zip(outcome.results, first, second, strict=True):
            if a.shape != b.shape:
                return True
            finite = np.isfinite(a) & np.isfinite(b)
            share = 0.05 if is_narrow(result.dtype) else 1e-4
            a, b = a[finite] * 1.0, b[finite]
            if np.abs(a - b).max(initial=0) > share * np.abs(a).max(initial=0):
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
            slight = 2.0**-16 if is_narrow(like.dtype) else 2.0**-34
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
        learnt = {
            name: each
            for name, each in self._arrays.parameters(self.old).items()
            if each.requires_grad
        }
        ours = {
            name: each
            for name, each in learnt.items()
            if name in theirs and theirs[name].shape == each.shape
        }
        plan.unmatched = [name for name in learnt if name not in ours]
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
            Result(self._arrays.dtype_of(ours[name]), tuple(ours[name].shape), 1)
            for name in plan.parameters
        ]
