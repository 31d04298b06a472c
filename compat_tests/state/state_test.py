"""Kernels with a state or a size of their own, through every verb that runs them."""

import json
import re
import shutil
from collections.abc import Callable
from functools import cache
from typing import Any

import pytest
from pytest_fixtures import ROOT, Command

Rows = dict[str, dict[str, Any]]

# By fault and op: the verdict, and a pattern for one finding's message, call and settings.
CAUGHT = {
    (1, "compact"): ("native_wrong", r"gives L = 1; the reference gives 0 .*x=float32\[1\]"),
    (2, "compact"): ("native_wrong", r"gives L = 4; expected from 0 to its capacity, 3"),
    (1, "compact_with_places"): ("native_wrong", r"gives L = 1; the reference gives 0"),
    (1, "reverse"): ("differ", r"x=float32\[2\].* a plan that has served 1 earlier call"),
    (1, "pair_up"): ("differ", r"x=float32\[2\].* in pieces of (1 then 0|0 then 1) in turn"),
    (2, "pair_up"): ("native_wrong", r"reads before the start of a piece of x.* in pieces of 1"),
    (1, "halve"): ("differ", r"L is 2 from native and 1 from legacy.* in pieces of 1"),
    (1, "apply_gain"): ("native_wrong", r"state that native has left after 127 calls"),
    # With no elements, it returns the poison that lay in its scratch.
    (1, "total"): ("native_wrong", r"leaves an element unwritten .*x=float32\[0\]"),
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory: pytest.TempPathFactory) -> Command:
    folder = tmp_path_factory.mktemp("state")
    for name in ("kernels.c", "kernels.h", "ops.yaml"):
        shutil.copy(ROOT / "compat_tests/state" / name, folder)
    return Command(ROOT / "cli/thaw", folder)


@pytest.fixture(scope="module")
def rows_with(lab: Command) -> Callable[[int], Rows]:
    @cache
    def check(fault: int) -> Rows:
        flags = ("--json", "report.json", "--save-cases", f"cases{fault}")
        lab("check", "ops.yaml", *flags, status=min(fault, 1), env={"FAULT": str(fault)})
        rows = json.loads((lab.cwd / "report.json").read_text())["results"]
        return {row["op"]: row for row in rows}

    return check


def test_right_kernels_match(rows_with: Callable[[int], Rows]) -> None:
    verdicts = {op: row["verdict"] for op, row in rows_with(0).items()}
    assert verdicts == {op: "match" for _, op in CAUGHT}


@pytest.mark.parametrize(("fault", "op"), CAUGHT)
def test_a_fault_is_shrunk_and_replays_until_it_is_mended(
    lab: Command, rows_with: Callable[[int], Rows], fault: int, op: str
) -> None:
    verdict, pattern = CAUGHT[fault, op]
    row = rows_with(fault)[op]
    assert row["verdict"] == verdict
    told = {"{message} {call} {settings}".format(**found): found for found in row["findings"]}
    cases = [found["case"] for words, found in told.items() if re.search(pattern, words)]
    assert cases, list(told)
    assert "row_seed" not in json.loads((lab.cwd / cases[0]).read_text())
    lab("replay", cases[0], status=1, env={"FAULT": str(fault)})
    lab("replay", cases[0], status=0)
