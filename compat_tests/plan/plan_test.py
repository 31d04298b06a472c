"""The cases, the reference and the shrinker, through the command and the generated code."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

Row = dict[str, Any]
Check = Callable[..., list[Row]]

UNARY = """abs fabs sqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p erf erfc tgamma lgamma
sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh floor ceil trunc round rint nearbyint
isnan isinf isfinite signbit + - ~ !"""
BINARY = "pow atan2 hypot fmod remainder fmin fmax fdim copysign ldexp min max"
OPERATORS = "+ - * / % & | ^ << >> == != < <= > >= && ||"


@pytest.fixture
def check(thaw: Callable[..., object], root: Path, tmp_path: Path) -> Check:
    def run(
        op: str, status: int | None, file: Path = root / "compat_tests/plan/ops.yaml"
    ) -> list[Row]:
        thaw("check", file, "--op", op, "--blind", "--json", "report.json", status=status)
        rows: list[Row] = json.loads((tmp_path / "report.json").read_text())["results"]
        return rows

    return run


@pytest.fixture
def declare(root: Path, tmp_path: Path) -> Callable[..., Path]:
    """Writes the file of one float32 op, both of whose sides make `call`."""

    def write(call: str, **keys: object) -> Path:
        op = {"dtypes": "float32", "dispatch": {"CPU": {"legacy": call, "native": call}}, **keys}
        folder = str(root / "compat_tests/plan")
        file = {"namespace": "plan", "includes": "kernels.h", "include_dirs": folder, "ops": [op]}
        (tmp_path / "made.yaml").write_text(json.dumps(file))
        return tmp_path / "made.yaml"

    return write


def test_a_finding_is_shrunk_around_fixed_and_computed_dimensions(check: Check) -> None:
    assert [row["findings"][0]["call"] for row in check("shape_*", 1)] == [
        "shape_points(self=float32[1, 3])",
        "shape_edges(self=float32[3], spans=float32[1])",
    ]


def test_the_last_element_of_the_domain_is_tried_and_replays(
    check: Check, thaw: Callable[..., object]
) -> None:
    (row,) = check("late", 1)
    assert row["verdict"] == "native_wrong"
    assert row["findings"][0]["index"] == [4999999]
    thaw("replay", row["findings"][0]["case"], status=1)


def test_one_pair_of_a_divisor_and_an_element_is_found(check: Check) -> None:
    rows = check("remainder", 1)
    assert [row["verdict"] for row in rows] == ["native_wrong"] * 3
    assert all("divisor=173" in row["findings"][0]["call"] for row in rows)


def test_a_reference_past_its_bound_is_undecided(check: Check) -> None:
    (row,) = check("wave", None)
    assert row["undecided"] > 0
    assert not row["findings"]


def test_the_front_and_the_checker_agree_on_every_size(
    check: Check, declare: Callable[..., Path]
) -> None:
    terms = [f"{name}(k / 6) + {name}(p)" for name in UNARY.split()]
    terms += [f"{name}(N / 2, k) + {name}(p, 0.1)" for name in BINARY.split()]
    terms += [f"(N {sign} k) + (N / 3 {sign} p)" for sign in OPERATORS.split()[:5]]
    terms += [f"N {sign} k" for sign in OPERATORS.split()[5:]]
    terms += ["N / 2 * 2", "N / 49 * 49", "N * 0.29", "fma(p, k, N)", "o.value_or(0.5) + s"]
    terms += ["flag ? pi : self.size(k % 1 - 1)", "dtype_epsilon * dtype_max + o.has_value()"]
    names = [f"r{i}" for i in range(len(terms))]
    sizes = [[f"isfinite({term}) ? abs(({term}) * 64) % 61 : 61"] for term in terms]
    file = declare(
        f"Zero({', '.join(names)})",
        func="sizes(Tensor self, int k, float p, int? o, Scalar s, bool flag)"
        f" -> ({', '.join(f'Tensor {name}' for name in names)})",
        kind="custom",
        shapes={"self": ["N"], **dict(zip(names, sizes, strict=True))},
        domain={"N": [0, 100], "k": [-70, 70]},
    )
    (row,) = check("sizes", 0, file)
    assert row["verdict"] == "match"


def test_a_long_chain_of_names_is_generated_and_checked(
    check: Check, declare: Callable[..., Path]
) -> None:
    # Written out, the last name would have 2^900 terms.
    where = {"w0": "self"} | {f"w{i + 1}": f"max(w{i}, w{i})" for i in range(900)}
    file = declare(
        "Scale(self.data, out.data, out.numel, 1)",
        func="chain(Tensor self) -> Tensor",
        kind="elementwise",
        domain={"self": [1, 2], "self.numel": [0, 100]},
        where=where,
        reference="w900",
        contract={"ulp": "w900"},
    )
    (row,) = check("chain", 0, file)
    assert (row["verdict"], row["native_error"]) == ("match", 0)
