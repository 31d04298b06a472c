"""The steps of real models that are one call of a bundled op."""

# mypy: disable-error-code="import-not-found, import-untyped"

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from models import Draw


@dataclass(frozen=True)
class Call:
    op: str  # A method if it ends in an underscore, and otherwise a function.
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)

    def bind(self, library: Any, view: Callable[[Any], Any] = lambda x: x) -> Callable[[], Any]:
        def given(x: Any) -> Any:
            if isinstance(x, list):
                return [given(member) for member in x]
            return view(x) if isinstance(x, torch.Tensor) else x

        first, *rest = map(given, self.arguments)
        if self.op.endswith("_"):
            return functools.partial(getattr(first, self.op), *rest, **self.keywords)
        return functools.partial(getattr(library, self.op), first, *rest, **self.keywords)


def call(op: str, *arguments: Any, **keywords: Any) -> Call:
    return Call(op, arguments, keywords)


def rotary(d: Draw) -> Call:
    return call("mul", d.by_head(), d.floats(1, 1, d.length, d.head))


def gate(d: Draw) -> Call:
    gates, values = d.floats(*d.tokens, 2 * d.model.inner).chunk(2, -1)
    return call("mul", gates, values)


def angles(d: Draw) -> Call:
    d.claim(d.batch * d.length, d.model.hidden)
    places = d.floats(d.batch * d.length, 1, dtype=torch.float32)
    return call("mul", places, d.floats(d.model.hidden, dtype=torch.float32))


def overlaps(d: Draw) -> Call:
    count = d.pick([300, 1000, 2000])
    d.claim(count, count, 2)
    return call(
        d.pick(["maximum", "minimum"]), d.floats(count, 1, 4)[..., :2], d.floats(count, 4)[:, :2]
    )


def causal_mask(d: Draw) -> Call:
    d.claim(d.length, d.length)
    places = torch.arange(d.length, device=d.device)
    return call(d.pick(["le", "gt"]), places, places[:, None])


def embedding(d: Draw) -> Call:
    rows = min(d.model.vocabulary, 8192)
    d.claim(*d.tokens, d.model.hidden)
    return call(
        "index_select", d.floats(rows, d.model.hidden), 0, d.integers(rows, d.batch * d.length)
    )


def expert_sum(d: Draw) -> Call:
    states = d.hidden().flatten(0, 1)
    chosen = max(1, len(states) // 4)
    places = torch.randperm(len(states), device=d.device)[:chosen]
    return call("index_add", states, 0, places, d.floats(chosen, d.model.hidden))


def reorder_logits(op: str) -> Callable[[Draw], Call]:
    def step(d: Draw) -> Call:
        logits = d.logits()
        order = logits.argsort(-1)
        return call(op, logits, 1, order, *([] if op == "gather" else [d.logits()]))

    return step


def rotate_half(d: Draw) -> Call:
    first, second = d.by_head().chunk(2, -1)
    return call("cat", [-second, first], -1)


def append_to_cache(d: Draw) -> Call:
    sizes = (d.batch, d.model.heads)
    return call("cat", [d.floats(*sizes, d.length, d.head), d.floats(*sizes, 1, d.head)], 2)


def colours(d: Draw) -> Any:
    return d.floats(d.batch, d.image_side, d.image_side, 3)


STEPS: dict[str, Callable[[Draw], Call]] = {
    # Whole tensors of one dtype.
    "residual": lambda d: call("add", d.hidden(), d.hidden()),
    "activation": lambda d: call(d.pick(["sigmoid", "tanh", "erf"]), d.inner()),
    "exponentials": lambda d: call("exp", d.scores()),
    "logarithms": lambda d: call(
        d.pick(["log", "log1p", "log2", "log10"]), d.positive(d.batch, d.model.vocabulary)
    ),
    "positions": lambda d: call(d.pick(["sin", "cos"]), d.hidden()),
    "second moment": lambda d: call(
        d.pick(["sqrt", "rsqrt", "reciprocal"]), d.positive(d.model.inner, d.model.hidden)
    ),
    "quantise": lambda d: call(d.pick(["round", "floor", "abs", "neg"]), d.weights()),
    "power": lambda d: call("pow", d.hidden(), d.pick([2, 3])),
    "gamma": lambda d: call("pow", d.positive(d.batch, 3, d.image_side, d.image_side), 2.2),
    "scale": lambda d: call(d.pick(["mul", "div"]), d.scores(), 8.0),
    "relu6": lambda d: call("clamp", d.features(), 0.0, 6.0),
    "descent": lambda d: call("add_", d.weights(), d.weights(), alpha=-1e-6),
    "complement": lambda d: call("sub", 1.0, d.hidden()),
    # Broadcasts and views.
    "bias": lambda d: call("add", d.inner(), d.floats(d.model.inner)),
    "normalise": lambda d: call(d.pick(["mul", "sub"]), d.hidden(), d.floats(*d.tokens, 1)),
    "softmax": lambda d: call(
        d.pick(["sub", "div"]), d.scores(), d.positive(d.batch, d.model.heads, d.length, 1)
    ),
    "attention mask": lambda d: call("add", d.scores(), d.floats(d.batch, 1, 1, d.length)),
    "by channel": lambda d: call(d.pick(["mul", "add"]), d.features(), d.floats(d.channels, 1, 1)),
    "excitation": lambda d: call("mul", d.features(), d.floats(d.batch, d.channels, 1, 1)),
    "by colour": lambda d: call(d.pick(["sub", "div"]), colours(d), d.positive(3)),
    "rotary": rotary,
    "half of a head": lambda d: call("neg", d.by_head()[..., d.head // 2 :]),
    "gate": gate,
    "angles": angles,
    "box overlaps": overlaps,
    # Mixed dtypes.
    "bytes to floats": lambda d: call("div", d.pixels(), 255),
    "dropout": lambda d: call("mul", d.hidden(), d.mask(*d.tokens, d.model.hidden)),
    "padding": lambda d: call("mul", d.hidden(), d.integers(2, *d.tokens, 1)),
    "float32 residual": lambda d: call("add", d.hidden(torch.float32), d.hidden(d.half)),
    "float32 weights": lambda d: call(
        "mul", d.floats(d.model.hidden, dtype=torch.float32), d.hidden(d.half)
    ),
    "dequantise": lambda d: call(
        "mul",
        d.integers(127, d.model.inner, d.model.hidden, dtype=torch.int8),
        d.floats(d.model.inner, 1),
    ),
    "clip gradients": lambda d: call("mul", d.weights(d.half), d.positive(dtype=torch.float32)),
    # Reductions.
    "over the hidden size": lambda d: call(
        d.pick(["mean", "sum", "amax"]), d.hidden(), -1, keepdim=True
    ),
    "layer statistics": lambda d: call(d.pick(["var", "std", "var_mean"]), d.hidden(), -1),
    "over a head": lambda d: call("mean", d.by_head(), -1, keepdim=True),
    "over the keys": lambda d: call(d.pick(["sum", "amax"]), d.scores(), -1, keepdim=True),
    "over the tokens": lambda d: call("mean", d.hidden(), 1),
    "bias gradient": lambda d: call("sum", d.inner(), (0, 1)),
    "pooling": lambda d: call("mean", d.features(), (2, 3)),
    "batch statistics": lambda d: call(d.pick(["var_mean", "sum"]), d.features(), (0, 2, 3)),
    "over the channels": lambda d: call(d.pick(["mean", "amax"]), d.features(), 1),
    "grey": lambda d: call("mean", colours(d), -1),
    "range": lambda d: call(d.pick(["amax", "amin", "sum"]), d.weights()),
    "float32 total": lambda d: call("sum", d.hidden(d.half), -1, dtype=torch.float32),
    # Masks.
    "threshold": lambda d: call(d.pick(["gt", "lt", "ne"]), d.inner(), 0.0),
    "top-k cut": lambda d: call("lt", d.logits(), d.floats(d.batch, 1)),
    "causal mask": causal_mask,
    "hide the future": lambda d: call("masked_fill", d.scores(), d.mask(d.length, d.length), -1e4),
    "choose": lambda d: call("where", d.mask(*d.tokens, 1), d.hidden(), d.hidden()),
    "unpad": lambda d: call("masked_select", d.hidden(), d.mask(*d.tokens, 1)),
    "detections": lambda d: call("nonzero", d.floats(d.batch, 8400, 80) > 1.9),
    # Sampling, and moving rows.
    "greedy": lambda d: call(d.pick(["argmax", "max"]), d.logits(), -1),
    "top-k": lambda d: call("topk", d.logits(), 50),
    "top-p order": lambda d: call("sort", d.logits(), -1, True),
    "top-p mass": lambda d: call("cumsum", d.positive(d.batch, d.model.vocabulary) / 1e5, -1),
    "reorder": reorder_logits("gather"),
    "restore": reorder_logits("scatter"),
    "embedding": embedding,
    "experts": expert_sum,
    "skip connection": lambda d: call("cat", [d.features(), d.features()], 1),
    "rotate half": rotate_half,
    "cache": append_to_cache,
    # Fills.
    "initialise": lambda d: call(d.pick(["normal_", "uniform_"]), d.weights(), 0.0, 0.02),
    "keep": lambda d: call("bernoulli_", d.hidden(), 0.9),
    "Gumbel": lambda d: call("exponential_", d.logits()),
}
