"""Every type of a schema is drawn, judged, shrunk, saved, replayed and timed."""

import json

import pytest
from pytest_fixtures import ROOT, Command

FAULTY = {"FAULT": "1"}

# The call that each fault is shrunk to, or its start.
CAUGHT = {
    "biased": "biased(x=float32[1, 1], bias=None)",
    "add_each_": "add_each_(xs=[int32[",
    "join": "join(xs=[float32[0], float32[1]])",
    "fold": 'fold(x=int32[2], mode="max")',
    "widen": "widen(x=int32[1], dtype=float64)",
    "same": "same(x=int8[1], y=int8[1], flags=",
    "difference": "difference(x=float32[1], y=float32[1])",
    "greatest": "greatest(x=float32[2])",
    "throw_": "throw_(self=float32[",
}
NEVER_FAULTY = {"limit", "count", "scale_each_", "first", "ramp"}


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    return Command(ROOT / "compat_tests/schemas/schemas_thaw", tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def rows(command):
    report = command("check", "--json", "-", "--save-cases", "cases", status=1, env=FAULTY)
    return {row["op"]: row for row in json.loads(report.stdout)["results"]}


def test_only_the_faulty_ops_fail(rows):
    expected = dict.fromkeys(CAUGHT, "native_wrong") | dict.fromkeys(NEVER_FAULTY, "match")
    assert {op: row["verdict"] for op, row in rows.items()} == expected


@pytest.mark.parametrize("op", CAUGHT)
def test_a_fault_is_shrunk_and_replays_until_it_is_mended(command, rows, op):
    [finding] = rows[op]["findings"]
    assert finding["call"].startswith(CAUGHT[op])
    command("replay", finding["case"], status=1, env=FAULTY)
    command("replay", finding["case"])


def test_an_element_of_a_list_is_named_by_its_member(rows):
    [finding] = rows["add_each_"]["findings"]
    assert finding["element"] == "xs[4][0]"
    assert set(finding["inputs"]) == {"xs[4][0]", "ys[4][0]"}


def test_mended_kernels_are_checked_and_timed(command):
    command("check")
    report = command(
        "bench", "--min-size", "40", "--max-size", "100", "--threads", "1", "--json", "-"
    )
    timed = {row["op"] for row in json.loads(report.stdout)["results"] if row["points"]}
    assert timed == set(CAUGHT) | NEVER_FAULTY
