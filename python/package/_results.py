"""The tuples of an op that has several results."""

import collections
import functools
from collections.abc import Iterable
from typing import Any


@functools.cache
def _type_with(fields: str) -> Any:
    make: Any = collections.namedtuple  # Type checkers follow it only with literal fields.
    kind = make("Results", fields, rename=True)
    kind.__reduce__ = lambda self: (named, (fields, tuple(self)))
    return kind


def named(fields: str, results: Iterable[Any]) -> Any:
    """A named tuple, which can be pickled. `fields` is as "values, indices"."""
    return tuple.__new__(_type_with(fields), results)
