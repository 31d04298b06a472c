"""The bundled ops against PyTorch, on the sample and error inputs of its own OpInfo database.

It runs where PyTorch and expecttest are installed. Each sample is tried in every form that both
libraries have. It passes if both refuse it, or if dtype, shape and values agree: exactly for those
in EXACT, and otherwise to torch.testing's default tolerance. Random ops draw other numbers, so
their values are left to `thaw check`. Any other outcome must be one of DIFFERENCES.
"""

import collections
import contextlib
import dataclasses
import itertools
import warnings
from collections.abc import Callable
from typing import Any

import pytest
import thaw

torch = pytest.importorskip("torch", reason="PyTorch is not installed")
pytest.importorskip("expecttest", reason="PyTorch's OpInfo database needs expecttest")
database = pytest.importorskip("torch.testing._internal.common_methods_invocations")

# fmt: off
EXACT = [
    "neg", "bitwise_not", "abs", "floor", "ceil", "round", "trunc", "frac", "mul", "fmod",
    "maximum", "minimum", "amax", "amin", "eq", "ne", "lt", "le", "gt", "ge", "where", "clamp",
    "masked_fill", "masked_select", "nonzero", "sort", "topk", "argmax", "argmin", "max", "min",
    "index_select", "gather", "scatter", "cat",
]
# fmt: on


def is_op(name):
    for dtype in ("float32", "int32"):
        with contextlib.suppress(thaw.Error):
            return thaw.explain(name, dtype=dtype) is not None
    return False


# Every op but caffe2's. A name that is another's with an underscore is only its in-place form.
NAMES = {name for name in dir(thaw) if is_op(name) or is_op(f"{name}.dim")}
NAMES -= {f"{name}_" for name in NAMES} | {"batch_box_cox"}
# Each op, and the full names of its entries in the database.
OPS = {name: [name] for name in NAMES} | {
    "div": ["div.no_rounding_mode", "div.trunc_rounding", "div.floor_rounding"],
    "max": ["max.reduction_with_dim", "max.reduction_no_dim", "max.binary"],
    "min": ["min.reduction_with_dim", "min.reduction_no_dim", "min.binary"],
    "addmm": ["addmm", "addmm.decomposed"],
    "trunc_divide": ["div.trunc_rounding"],
    "var": ["var", "var.unbiased"],
    "std": ["std", "std.unbiased"],
    "var_mean": ["var_mean", "var_mean.unbiased"],
    "uniform_": ["uniform"],
    "normal_": ["normal.in_place"],
    "exponential_": ["exponential"],
    "geometric_": ["geometric"],
    "bernoulli_": ["bernoulli"],
}
INFOS = {info.full_name: info for info in database.op_db}
HALVES = [torch.float16, torch.bfloat16]
WIDE_UNSIGNED = [torch.uint16, torch.uint32, torch.uint64]
INTEGERS = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
DTYPES = [*INTEGERS, *HALVES, torch.float32, torch.float64]
# Relative and absolute, as torch.testing.assert_close documents them.
TOLERANCES = {
    torch.float16: (1e-3, 1e-5),
    torch.bfloat16: (1.6e-2, 1e-5),
    torch.float32: (1.3e-6, 1e-5),
    torch.float64: (1e-7, 1e-7),
}


@dataclasses.dataclass(frozen=True)
class Outcome:
    """What the two libraries made of one call: each a tuple of tensors, or an exception."""

    op: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    theirs: Any
    ours: Any

    def refused_by(self, library, message=""):
        result = self.ours if library is thaw else self.theirs
        return isinstance(result, Exception) and message in str(result)

    def has_dtype(self, *dtypes):
        first = self.arguments[0]
        given = [*self.arguments, *(first if isinstance(first, list | tuple) else [])]
        return any(getattr(argument, "dtype", None) in dtypes for argument in given)

    def has_results_alike(self):
        return (
            not (self.refused_by(torch) or self.refused_by(thaw))
            and [(x.dtype, x.shape, x.device) for x in self.ours]
            == [(x.dtype, x.shape, x.device) for x in self.theirs]
        )  # fmt: skip

    def agrees(self):
        if not self.has_results_alike():
            return self.refused_by(torch) and self.refused_by(thaw)
        return self.op.endswith("_") or all(map(self.is_close, self.ours, self.theirs))

    def is_close(self, ours, theirs):
        if torch.equal(ours, theirs):
            return True
        if not ours.is_floating_point():
            return False
        rtol, atol = (0, 0) if self.op in EXACT else TOLERANCES[ours.dtype]
        return torch.allclose(ours, theirs, rtol, atol, equal_nan=True)


def overlaps_itself(x):
    places = torch.arange(x.untyped_storage().nbytes()).as_strided(x.shape, x.stride())
    return places.unique().numel() < x.numel()


def is_rounded_once(x):
    """Whether ours is what PyTorch gives in float32, rounded to the half."""
    if x.op not in ("add", "sub", "div", "cumsum", "cumprod") or not x.has_results_alike():
        return False
    [ours] = x.ours
    wide = [y.to(ours.dtype).float() if torch.is_tensor(y) else y for y in x.arguments]
    keywords = {key: value for key, value in x.keywords.items() if key != "dtype"}
    once = getattr(torch, x.op)(*wide, **keywords).to(ours.dtype)
    return ours.dtype in HALVES and x.is_close(ours, once)


def breaks_ties_otherwise(x):
    """Whether the values agree, and our indices are distinct places of them."""
    if x.op not in ("sort", "topk") or x.keywords.get("stable") or not x.has_results_alike():
        return False
    values, indices = x.ours
    given = x.arguments[1 if x.op == "sort" else 2 :]
    dim = x.keywords.get("dim", given[0] if given else -1)
    return (
        x.is_close(values, x.theirs[0])
        and x.is_close(values, x.arguments[0].gather(dim, indices))
        and bool(indices.sort(dim).values.diff(dim=dim).all())
    )


# docs/ops.md lists these too.
DIFFERENCES: dict[str, Callable[[Outcome], bool]] = {
    "an in-place op refuses any tensor that overlaps itself": lambda x: (
        x.refused_by(thaw, "overlaps itself") and overlaps_itself(x.arguments[0])
    ),
    "halves are rounded once, and not on the way": is_rounded_once,
    "equal elements keep their order": breaks_ties_otherwise,
    "out may be an input of gather and masked_select": lambda x: (
        x.op in ("gather", "masked_select")
        and x.refused_by(torch, "refer to a single memory location")
        and not x.refused_by(thaw)
    ),
    "the value of masked_fill may be any tensor that broadcasts": lambda x: (
        x.refused_by(torch, "0-dimensional value tensor") and not x.refused_by(thaw)
    ),
    "the value of masked_fill is on the device of self": lambda x: (
        x.op == "masked_fill" and x.refused_by(thaw, "value is on cpu")
    ),
    "clamp_ casts its result, and not its bounds": lambda x: (
        x.op == "clamp"
        and x.has_results_alike()
        and torch.equal(x.ours[0], torch.clamp(*x.arguments).to(x.ours[0].dtype))
    ),
    "an index has a signed dtype even if it is empty": lambda x: (
        x.refused_by(thaw, "index must be int64, got uint8") and x.arguments[2].numel() == 0
    ),
    "a scan in place cannot widen its tensor": lambda x: (
        x.op in ("cumsum", "cumprod") and x.refused_by(thaw, "changed in place must be int64")
    ),
    "a number with a fraction is not truncated for integers": lambda x: (
        x.has_dtype(*INTEGERS) and x.refused_by(thaw, "expected an integer, got")
    ),
    "there is no reduce= of scatter, nor as_tuple= of nonzero": lambda x: (
        bool(x.keywords.get("reduce") or x.keywords.get("as_tuple")) and x.refused_by(thaw)
    ),
    "the bundled ops have no complex dtype": lambda x: x.refused_by(thaw, "got complex"),
    "either operand may be a number": lambda x: (
        x.op in ("fmod", "pow", "maximum", "minimum", "eq", "ne", "lt", "le", "gt", "ge")
        and isinstance(x.theirs, TypeError)
        and not x.refused_by(thaw)
    ),
    "sub promotes a bool operand, unless both are": lambda x: (
        x.op == "sub" and x.refused_by(torch, "with a bool tensor") and not x.refused_by(thaw)
    ),
    "pow of bools is refused for a number too": lambda x: (
        x.op == "pow" and x.refused_by(thaw, "no kernel for bool")
    ),
    "trunc_divide is for integers": lambda x: x.refused_by(thaw, "use trunc of div"),
    "uint16, uint32 and uint64 have kernels for other ops than in PyTorch": lambda x: (
        x.has_dtype(*WIDE_UNSIGNED)
        and (x.refused_by(thaw, "no kernel for uint") or x.refused_by(torch, "not implemented"))
    ),
    "a number that an integer result cannot hold is an error": lambda x: (
        x.has_dtype(torch.uint8)
        and x.keywords.get("alpha", 0) < 0
        and (x.refused_by(thaw, "must be within the range") or x.refused_by(thaw, "from 0 to 255"))
    ),
    "histc takes float32 and float64 only": lambda x: (
        x.op == "histc" and x.has_dtype(*HALVES, *INTEGERS) and x.refused_by(thaw, "no kernel")
    ),
    "abs of bools is refused on CUDA too": lambda x: (
        x.op == "abs" and x.refused_by(thaw, "no kernel for bool on cuda")
    ),
}


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


def attempt(function, *arguments, **keywords):
    try:
        with warnings.catch_warnings(action="ignore"):
            results = as_tuple(function(*arguments, **keywords))
    except (RuntimeError, TypeError, IndexError, ValueError) as error:
        return error
    return tuple(torch.from_dlpack(x) if isinstance(x, thaw.Tensor) else x for x in results)


def copy(x):
    """With the same strides, which clone() gives up where there are gaps."""
    if not torch.is_tensor(x):
        return x
    storage = x.untyped_storage().clone()
    return x.new_empty(0).set_(storage, x.storage_offset(), x.shape, x.stride())


def spaced_like(*results):
    """Zeros that are two elements apart."""
    spaced = tuple(x.new_zeros((*x.shape, 2))[..., 0] for x in results)
    return spaced if len(spaced) > 1 else spaced[0]


def outcomes(op, info, sample):
    """The outcome of each form."""
    first, *rest = arguments = (sample.input, *sample.args)
    keywords = sample.kwargs
    implied = {"trunc_divide": ("rounding_mode", "trunc"), "nonzero": ("as_tuple", False)}
    our_keywords = {k: v for k, v in keywords.items() if op not in implied or (k, v) != implied[op]}

    def both(theirs, ours, in_place=False, make_out=None):
        def call(function, keywords):
            out = {"out": make_out()} if make_out else {}
            return attempt(function, copy(first) if in_place else first, *rest, **keywords | out)

        return Outcome(op, arguments, keywords, call(theirs, keywords), call(ours, our_keywords))

    if op == "bernoulli_":  # The sample is of probabilities.
        yield both(
            lambda p, out: out.bernoulli_(p),
            lambda p, out: thaw.bernoulli_(out, p),
            make_out=lambda: copy(keywords.get("out", first)),
        )
    elif op.endswith("_"):
        yield both(info.inplace_variant, getattr(thaw, op), in_place=True)
    elif op == "where":  # The samples have the condition second.
        yield both(info.op, lambda x, condition, y, **more: thaw.where(condition, x, y, **more))
    else:
        yield (plain := both(info.op, getattr(thaw, op)))
        if "out" in keywords:
            return
        if info.supports_out and plain.has_results_alike():
            yield both(info.op, getattr(thaw, op), make_out=lambda: spaced_like(*plain.theirs))
        if info.inplace_variant and torch.is_tensor(first):
            yield both(info.inplace_variant, getattr(thaw, op + "_"), in_place=True)


def mixed_samples(device):
    """Each pair of dtypes, with dimensions and without, and each kind of number."""
    vectors = [torch.tensor([1, 2, 3], device=device).to(dtype) for dtype in DTYPES]
    others = [*vectors, *(vector[1] for vector in vectors), True, 3, 2.5]
    for vector, other in itertools.product(vectors, others):
        yield database.SampleInput(vector, other)
        if other is not vector:
            yield database.SampleInput(other, vector)


def samples(info, device):
    for dtype in DTYPES + WIDE_UNSIGNED:
        if info.supports_dtype(dtype, device):
            yield from info.reference_inputs(device, dtype)  # The sample inputs, and more.
        else:
            with contextlib.suppress(NotImplementedError):  # PyTorch cannot always make one.
                yield from list(itertools.islice(info.sample_inputs(device, dtype), 1))
    if isinstance(info, database.BinaryUfuncInfo) and info.variant_test_name != "trunc_rounding":
        yield from mixed_samples(device)
    if info.error_inputs_func:
        yield from (error.sample_input for error in info.error_inputs(device))


@pytest.fixture(scope="module")
def report(request):
    """Collects a line for each op, and prints them at the end."""
    lines = []
    yield lines
    with request.config.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
        print(f"\nPyTorch {torch.__version__}", *lines, sep="\n")


def test_the_ops_that_are_named_here_are_found():
    assert {*EXACT, *OPS} == NAMES


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("op", sorted(OPS))
def test_agrees_with_pytorch(op, device, report):
    if device == "cuda" and not (thaw.cuda.is_available() and torch.cuda.is_available()):
        pytest.skip("there is no GPU")
    torch.manual_seed(0)
    passed = 0
    deliberate = collections.Counter()
    faults = []
    for info in (INFOS[name] for name in OPS[op]):
        for sample in samples(info, device):
            differing = [x for x in outcomes(op, info, sample) if not x.agrees()]
            reasons = [
                next((k for k, holds in DIFFERENCES.items() if holds(x)), None) for x in differing
            ]
            if None in reasons:
                faults.append(differing[reasons.index(None)])
            elif reasons:
                deliberate[reasons[0]] += 1
            else:
                passed += 1
    total = passed + deliberate.total() + len(faults)
    report.append(f"{op:13} {device:4} {passed:5} of {total:5} samples pass, {len(faults)} fail")
    report.extend(f"{count:24} differ: {reason}" for reason, count in deliberate.items())
    assert passed > 0
    assert not faults, "\n".join(map(str, faults[:3]))
