"""Results that are not unique, and results that are too many to judge one by one."""

import json
import re
from pathlib import Path

import pytest
from pytest_fixtures import ROOT, Command

OPS = ROOT / "compat_tests/ensures/ops.yaml"

RIGHT = ["ties_by_chance", "top", "qr", "pack", "sorted_alone_"]

# The side that is blamed, the kind of its one finding, and words that the message must have.
FAULTY = {
    "out_of_order": ("native", "ensures", "at i = 0: not in order"),
    "out_of_range": ("legacy", "ensures", "index 1 in a dimension of size 1"),
    "unwritten": ("native", "unwritten", "leaves an element unwritten"),
    "ties_by_poison": ("native", "unstable", "old contents"),
    "crashes_the_call": ("native", "ensures", "that call crashes"),
    "long_runs_wrap": ("native", "ensures", "no round trip"),
    "speck": ("native", "value", "times the tolerance"),
}

UNCHECKED = {
    "held_to_nothing": "nothing under `ensures` objects",
    "never_decided": "could not be decided",
    "call_always_crashes": "either it or they may be at fault",
}


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    return Command(ROOT / "cli/thaw", tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def rows(command):
    report = command("check", OPS, "--json", "-", "--junit", "junit.xml", status=2).stdout
    return {row["op"]: row for row in json.loads(report)["results"]}


@pytest.mark.parametrize("op", RIGHT)
def test_another_right_answer_raises_no_alarm(rows, op):
    assert rows[op]["verdict"] == "match", rows[op]


def test_a_divergence_waives_a_broken_condition(rows):
    assert rows["declared"]["verdict"] == "waived", rows["declared"]


@pytest.mark.parametrize("op", FAULTY)
def test_a_fault_is_blamed_on_its_side_and_replays(rows, command, op):
    side, kind, words = FAULTY[op]
    assert rows[op]["verdict"] == f"{side}_wrong", rows[op]
    [finding] = rows[op]["findings"]
    assert finding["kind"] == kind
    assert words in finding["message"]
    assert "not on every call" not in finding["message"]
    [again] = json.loads(command("replay", finding["case"], "--json", "-", status=1).stdout)[
        "results"
    ]
    assert [each["message"] for each in again["findings"]] == [finding["message"]]


def test_a_broken_condition_is_shrunk_and_shows_what_it_read(rows, command):
    [finding] = rows["out_of_order"]["findings"]
    assert "x=float32[2]" in finding["call"]
    assert set(finding["inputs"]) == {"x[0]", "x[1]"}
    assert set(finding["values"]) == {"out[0]", "out[1]"}
    assert "at i = 0: not in order" in (command.cwd / "junit.xml").read_text()


def test_one_wrong_element_is_found_though_most_are_not_judged(rows):
    row = rows["speck"]
    assert row["unsampled"] > 360 * 360 / 2
    assert any("a subset was judged" in remark for remark in row["remarks"])
    [finding] = row["findings"]
    assert finding["index"] == [219, 341]
    assert json.loads(Path(finding["case"]).read_text())["watch"]["index"] == [219, 341]


@pytest.mark.parametrize("op", UNCHECKED)
def test_a_row_that_nothing_could_fail_does_not_pass(rows, op):
    assert (rows[op]["verdict"], rows[op]["findings"]) == ("unchecked", [])
    assert UNCHECKED[op] in rows[op]["note"]


def test_only_sides_that_fail_alike_cast_doubt_on_the_bindings(rows):
    doubted = [op for op, row in rows.items() if re.search("in the bindings", json.dumps(row))]
    assert doubted == ["bound_backwards"]
