"""Kernels are called as libraries declare them, and meet the layouts that they claim to take."""

import json
import re
import shutil

import pytest
from pytest_fixtures import ROOT, Command

pytestmark = pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no gfortran")

FOLDER = ROOT / "compat_tests/bindings"
OPS = FOLDER / "ops.yaml"

# An op's verdict, and words that its row must have.
EXPECTED = {
    "root": ("match", ""),
    "refused_root": ("native_wrong", "returned status 1; expected status == 0"),
    "split": ("match", ""),
    "gemm": ("match", ""),
    "ignores_lda": ("native_wrong", r"a=float32\[\d, 2\][^=]*strides \[\d, [2-9]\]"),
    "ignores_ldc": ("native_wrong", "writes between the elements of out"),
    "add_": ("match", ""),
    "only_x_backward_": ("native_wrong", r"y=float32\[2\], x=float32\[2\][^=]*strides \[-\d\]"),
    "both_backward_": ("native_wrong", r"strides \[-\d\].*strides \[-\d\]"),
    "divide_": ("match", ""),
    "singular_": ("native_wrong", "left info = 1; expected info == 0"),
    "to_blocks": ("match", ""),
    "from_blocks": ("match", ""),
    "spoils_blocks": ("native_wrong", "changes its input d"),
}


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    return Command(ROOT / "cli/thaw", tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def rows(command):
    report = command("check", OPS, "--json", "-", "--save-cases", "saved", status=1).stdout
    return {row["op"]: row for row in json.loads(report)["results"]}


@pytest.mark.parametrize("op", EXPECTED)
def test_verdict_and_reason(rows, op):
    verdict, words = EXPECTED[op]
    text = json.dumps(rows[op])
    assert rows[op]["verdict"] == verdict, text
    assert re.search(words, text), text


@pytest.mark.parametrize("op", ["ignores_lda", "only_x_backward_"])
def test_a_saved_case_keeps_the_layout_that_failed(command, rows, op):
    case = sorted(command.cwd.glob(f"saved/{op}-*"))[0]
    assert "native_wrong" in command("replay", case, OPS, status=1).stdout


ONE_ROUTINE = """namespace: lab
sources: [f.f90]
ops:
  - func: f(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    dispatch: {CPU: {native: f_(x.data)}}
"""


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("subroutine f(x)\nx = = 1\nend", r"ops.yaml:2:11: f.f90 does not compile.*f.f90:2"),
        ("subroutine f(x)\nreal x(:)\nend", "ops.yaml:7:30: C cannot pass the argument x of f_"),
    ],
)
def test_a_mistake_in_fortran_is_shown_at_its_line(thaw, source, words):
    (thaw.cwd / "ops.yaml").write_text(ONE_ROUTINE)
    (thaw.cwd / "f.f90").write_text(source)
    assert re.search(words, thaw("check", "ops.yaml", status=2).stderr, re.DOTALL)


def test_a_module_left_by_another_build_is_not_taken_for_the_sources(thaw):
    (thaw.cwd / "ops.yaml").write_text(ONE_ROUTINE)
    (thaw.cwd / "f.f90").write_text("module m\nend")
    (thaw.cwd / "m.mod").write_text("stale")
    assert "m.mod for the module in f.f90" in thaw("check", "ops.yaml", status=2).stderr


def test_fortran_without_a_compiler_says_what_to_install(thaw):
    tools = {"PATH": str(thaw.cwd), "CXX": shutil.which("c++"), "CC": "", "FC": ""}
    assert "install gfortran, or set FC" in thaw("check", OPS, status=2, env=tools).stderr
