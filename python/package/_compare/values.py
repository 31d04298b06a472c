"""What an example's values are like, and new values that are like them."""

import math
from typing import Any

import numpy as np

from .facts import Code, Like, is_inexact

# Any fewer could have a trait by chance.
_FEWEST_TO_TELL = 8
_MOST_DRAWN = 16381
_IGNORE_INDEX = -100  # PyTorch's losses skip such a label.


def _matrix_traits(values: Any) -> tuple[str, ...]:
    if values.ndim >= 2 and min(values.shape[-2:]) > 1 and values.size > _MOST_DRAWN:
        above, below = values[..., 0, 1], values[..., 1, 0]
        if (
            (above != 0).any()
            and (below != 0).any()
            and not np.allclose(abs(above * 1), abs(below * 1))
        ):
            return ()  # Without a pass over them all.
    if (
        values.ndim < 2
        or min(values.shape[-2:]) < 2
        or not np.triu(values, 1).any() | np.tril(values, -1).any()
    ):
        return ()
    if (
        values.shape[-1] != values.shape[-2]
        or (values == values.flat[0]).all()
        or (values.dtype.kind not in "fc" and values.shape[-1] < 5)
    ):
        return ()
    is_floating = values.dtype.kind in "fc"
    for trait, other in (("lower", np.triu(values, 1)), ("upper", np.tril(values, -1))):
        if not other.any():
            return (trait, "well_conditioned") if is_floating else (trait,)
    if not is_floating or not np.allclose(
        values, values.conj().swapaxes(-1, -2), rtol=1e-5, atol=0
    ):
        return ()
    trait = "hermitian" if values.dtype.kind == "c" else "symmetric"
    try:
        np.linalg.cholesky(values)
    except np.linalg.LinAlgError:
        return (trait,)
    return (trait, "positive_definite", "well_conditioned")


def _row_traits(values: Any) -> tuple[str, ...]:
    if values.ndim == 0 or values.shape[-1] < 4 or values.dtype.kind not in "iuf":
        return ()
    head = values.reshape(-1, values.shape[-1])[:64]
    if (
        head.size < 2 * _FEWEST_TO_TELL
        and values.dtype.kind == "f"
        and head.shape[-1] < _FEWEST_TO_TELL
    ):
        return ()
    is_sorted = bool((head[:, 1:] >= head[:, :-1]).all() and (head[:, -1] > head[:, 0]).all())
    if values.dtype.kind == "f":
        is_unit = np.allclose(np.square(head).sum(-1), 1, rtol=1e-2)
        return ("unit",) if is_unit else ("sorted",) * is_sorted
    ordered = np.sort(head)
    if head.shape[-1] >= _FEWEST_TO_TELL and (ordered == np.arange(head.shape[-1])).all():
        return ("sorted", "distinct") if is_sorted else ("permutation",)
    return ("sorted",) * is_sorted


def describe(values: Any, dtype: str) -> Like:
    if not is_inexact(dtype):
        low, high = (int(values.min()), int(values.max())) if values.size else (0, 1)
        if low == high and low in (0, 1):  # As a mask with nothing masked is.
            low, high = 0, 1
        return Like(dtype, values.shape, low, high, _matrix_traits(values) or _row_traits(values))
    parts = np.stack([values.real, values.imag]) if values.dtype.kind == "c" else values
    ends = (float(parts.min()), float(parts.max())) if parts.size else (-1.0, 1.0)
    is_plain = max(map(abs, ends)) < 1e30  # Otherwise it is a mask, or has never been written.
    if not is_plain:
        parts = parts[np.abs(parts) < 1e30]
        ends = (float(parts.min()), float(parts.max())) if parts.size else (-1.0, 1.0)
    start, end = ends
    # Weights start as ones or zeros, which would hide the use of a wrong one.
    if start == end and (is_plain or start != 0):
        start, end = sorted((start / 2, start * 3 / 2)) if start else (-1.0, 1.0)
    if start < 0 < end:
        start, end = -max(-start, end), max(-start, end)
    structure = (_matrix_traits(values) or _row_traits(values)) if is_plain else ()
    return Like(dtype, values.shape, _rounded(start), _rounded(end), structure)


def find_code(values: Any, dtype: str) -> Code | None:
    if values.size < 2 or values.dtype.kind not in "if":
        return None
    low, high = values.min().item(), values.max().item()
    if values.dtype.kind == "i":
        return (
            Code(dtype, low) if low == _IGNORE_INDEX and (values[values < 0] == low).all() else None
        )
    is_mask = (low, high) == (0, 1) or (low <= -1e4 and high == 0)
    is_mask = (
        is_mask and values.size >= _FEWEST_TO_TELL and ((values == low) | (values == high)).all()
    )
    return Code(dtype, high, low) if is_mask else None


def encode(values: Any, code: Code | None) -> Any:
    if code is None:
        return values
    return (
        np.where(values == code.marked, -1, values) if code.other is None else values == code.marked
    )


def _rounded(x: float) -> float:
    """To three digits, toward zero."""
    if abs(x) < 1e-300:
        return 0.0
    unit = 10.0 ** (math.floor(math.log10(abs(x))) - 2)
    return float(f"{math.trunc(x / unit + math.copysign(1e-9, x)) * unit:.3g}")


def draw(like: Like, seed: int) -> Any:
    """In a dtype of NumPy's own. Both ends of the range are among the values."""
    random = np.random.default_rng(seed)
    count = min(math.prod(like.shape), _MOST_DRAWN)
    drawn: Any
    if is_inexact(like.dtype):
        drawn = random.uniform(like.low, like.high, count).astype(np.float32)
        if "complex" in like.dtype:
            drawn = drawn + 1j * drawn[::-1]
    else:
        drawn = random.integers(
            int(like.low),
            int(like.high),
            count,
            np.uint64 if like.dtype == "uint64" else np.int64,
            endpoint=True,
        )
    if count > 0 and seed == 0:
        drawn[-1], drawn[0] = like.low, like.high
    values = np.resize(drawn, like.shape)
    traits = like.structure
    if "permutation" in traits:
        values = np.argsort(random.random(like.shape))
    if "distinct" in traits:
        values = np.broadcast_to(np.arange(like.shape[-1]) + like.low, like.shape)
    if "sorted" in traits:
        values = np.sort(values)
    if "unit" in traits:
        values = values / np.linalg.norm(values, axis=-1, keepdims=True)
    is_square = values.ndim >= 2 and like.shape[-1] == like.shape[-2]
    if is_square and {"symmetric", "hermitian"} & {*traits}:
        values = values + values.conj().swapaxes(-1, -2)
    if is_square and "well_conditioned" in traits:
        values = values / max(like.shape[-1], 1) + 4 * max(-like.low, like.high) * np.eye(
            like.shape[-1]
        )
    return (
        np.tril(values) if "lower" in traits else np.triu(values) if "upper" in traits else values
    )


def spell(values: Any) -> str:
    """As a saved case has them."""
    if values.dtype.kind == "c":
        return " ".join(f"{z.real!r},{z.imag!r}" for z in values.ravel().tolist())
    return " ".join(
        map(
            repr, (values.astype(np.uint8) if values.dtype.kind == "b" else values).ravel().tolist()
        )
    )
