"""The reference of ops.yaml."""

from typing import Any


def twice(x: Any) -> Any:
    return 2 * x
