"""`auto`, `invariant` and weak contracts, as `thaw check` reports them."""

import json
import shlex

import pytest
from pytest_fixtures import ROOT, Command


@pytest.fixture
def thaw(tmp_path):
    return Command(ROOT / "compat_tests/auto/derived_thaw", tmp_path)


def check(thaw, op, way="", status=0):
    result = thaw("check", "--op", op, "--json", "-", status=status, env={"WAY": way})
    return json.loads(result.stdout)["results"][0]


@pytest.mark.parametrize(
    ("op", "way"),
    [
        ("dots", ""),
        ("dots", "by_call"),
        ("called", ""),
        ("bytes", ""),
        ("steady", ""),
        ("growth", ""),
        ("silu", ""),
        ("product", ""),
        ("cut", "tf32"),
        ("narrow", "bfloat16"),
    ],
)
def test_an_honest_rewrite_matches(thaw, op, way):
    row = check(thaw, op, way)
    assert row["verdict"] == "match"
    assert 0 <= row["tolerance_used"]["native"] < 1


@pytest.mark.parametrize(
    ("op", "way", "kind", "words"),
    [
        ("dots", "short", "value", "as if the last term were missing"),
        ("dots", "tf32", "value", "as if operands had 10 bits"),
        ("dots", "bfloat16", "value", "as if accumulated in bfloat16"),
        ("called", "short", "value", "as if the last term were missing"),
        ("called", "tf32", "value", "`auto` allows"),
        ("bytes", "short", "value", "`auto` allows"),
        ("cut", "short", "value", "`auto` allows"),
        ("narrow", "short", "value", "`auto` allows"),
        ("narrow", "seam", "value", "`auto` allows"),
        ("product", "short", "value", "`auto` allows"),
        ("growth", "as_written", "value", "legacy shows that no kernel need"),
        ("steady", "by_address", "invariant", "`invariant` lists layout"),
        ("steady", "by_row", "invariant", "`invariant` lists position"),
        ("steady", "by_batch", "invariant", "`invariant` lists M"),
    ],
)
def test_a_fault_is_named_and_replayed(thaw, op, way, kind, words):
    row = check(thaw, op, way, status=1)
    finding = row["findings"][0]
    assert (row["verdict"], finding["kind"]) == ("native_wrong", kind)
    assert words in finding["message"]
    replay = shlex.split(finding["replay"])[1:]
    thaw(*replay, status=1, env={"WAY": way})
    thaw(*replay)


def test_auto_is_suggested_only_where_rounding_is_all_that_is_wrong(thaw):
    def suggests(way):
        findings = check(thaw, "exact", way, status=1)["findings"]
        return {each["side"] for each in findings if "`contract: auto`" in each["message"]}

    assert suggests("") == {"legacy", "native"}
    assert suggests("short") == {"legacy"}


@pytest.mark.parametrize(
    ("op", "passed"),
    [("loose", "a result with a lost term or all zeros for out"), ("idle", "x unchanged for out")],
)
def test_a_contract_that_nothing_can_break_is_a_finding(thaw, op, passed):
    (finding,) = check(thaw, op, status=1)["findings"]
    assert finding["kind"] == "weak_contract"
    assert f"would pass {passed} in every case" in finding["message"]
