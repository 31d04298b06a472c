"""The two functions and their example, as the workers use them."""

import dataclasses
import functools
import pickle
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import _nursery
from .calls import Example, places_of, results_of
from .facts import Code, Like

if TYPE_CHECKING:  # It needs NumPy, which `import thaw` does not.
    from .libraries import NumPy

type Function = Callable[..., Any]

PLAN = "plan"


@dataclasses.dataclass
class Plan:
    """What was decided after the workers' parent had been started."""

    fixed: list[str]  # Arrays that keep the example's values, and are not declared.
    codes: dict[str, Code] = dataclasses.field(default_factory=dict)
    places: list[tuple[int, str | None]] = dataclasses.field(
        default_factory=list
    )  # Of old's results.
    spread: dict[str, float] = dataclasses.field(default_factory=dict)  # Parameters, around what.
    # What the backward pass has a gradient for: arguments, and then a module's parameters.
    inputs: list[str] = dataclasses.field(default_factory=list)
    parameters: list[str] = dataclasses.field(default_factory=list)
    unmatched: list[str] = dataclasses.field(default_factory=list)  # Those that only old has.

    def save(self, folder: Path) -> None:
        (folder / PLAN).write_bytes(pickle.dumps(self))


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
        return results_of(self._return(side, values))

    def _return(self, side: str, values: Mapping[str, Any]) -> Any:
        """The arrays that are not among the values are the example's."""
        take = self._arrays.widen if side == "_truth" else self._arrays.copy
        fixed = {
            name: take(each) for name, each in self.example.arrays().items() if name not in values
        }
        return self.example.call(getattr(self, side), {**self.example.values, **fixed, **values})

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
        plan: Plan = pickle.loads((folder / PLAN).read_bytes())
        names = [name for name in self.example.values if name not in plan.fixed]

        @functools.cache
        def spread_parameters(side: str) -> None:
            from .values import draw

            for name, value in plan.spread.items():
                parameter = self._arrays.parameters(self.new if side == "new" else self.old)[name]
                like = Like("float32", tuple(parameter.shape), value - 0.5, value + 0.5)
                parameter.data.copy_(self._arrays.make(draw(like, 1), "float32"))

        def name_arguments(side: str, values: Sequence[Any]) -> dict[str, Any]:
            spread_parameters(side)
            named = dict(zip(names, values, strict=False))
            for name, code in plan.codes.items():
                named[name] = self._arrays.decode(named[name], code, wide=side == "_truth")
            return named

        def forward(side: str, *values: Any) -> list[Any]:
            named = name_arguments(side, values)
            with self._arrays.calling(wide=side == "_truth"):
                returned = self._return(side, named)
            # One may be a tuple where the other is a dict.
            for (place, key), (usual_place, usual_key) in zip(
                places_of(returned), plan.places, strict=False
            ):
                if place != usual_place or (key and usual_key and key != usual_key):
                    raise TypeError(
                        f"it has a result at {key or place}, and old at {usual_key or usual_place}"
                    )
            return results_of(returned)

        def backward(side: str, *values: Any) -> list[Any]:
            named = name_arguments(side, values)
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
