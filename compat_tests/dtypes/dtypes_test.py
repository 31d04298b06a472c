"""Complex and 8-bit kernels: right ones match, and faults are caught, shrunk and replayed."""

import json
import re
import shlex

import pytest
from pytest_fixtures import ROOT

OPS = ROOT / "compat_tests/dtypes/ops.yaml"


def test_right_kernels_match(thaw):
    result = thaw("check", OPS, "--json", "-", env={"FAULT": "slight_skew"})
    assert [row["verdict"] for row in json.loads(result.stdout)["results"]] == ["match"] * 7


@pytest.mark.parametrize(
    ("op", "fault", "shown"),
    [
        ("divide", "skew", r"1.13 times the tolerance.*complex64\[1\]"),
        ("divide", "narrow", r"complex64\[1\]"),
        ("divide", "unwritten", r"unwritten.*complex64\[3\]"),
        ("dot", "unconjugated", r"x=complex64\[1\].*\"decimal\": \"-?[\d.]+[-+][\d.]+i\""),
        ("dot", "real_alpha", r"x=complex64\[1\].*alpha=\S+i\)"),
        ("transform", "inverse", r"x=float32\[3\]"),
        ("smooth", "forgetful", r"x=complex64\[9\]"),
        ("magnitude", "squares", r"z=complex(64|128)\[1?\]"),
        ("multiply8", "clamps", r"float8_e4m3fn\[1?\].*\"448\""),
        ("multiply8", "one_pair", r"float8_e4m3fn\[1?\].*\"22\""),
    ],
)
def test_a_fault_is_caught_shrunk_and_replayed(thaw, op, fault, shown):
    env = {"FAULT": fault}
    row = json.loads(thaw("check", OPS, "--op", op, "--json", "-", status=1, env=env).stdout)[
        "results"
    ][0]
    assert row["verdict"] == "native_wrong"
    assert re.search(shown, json.dumps(row["findings"])), row["findings"]
    replay = shlex.split(row["findings"][0]["replay"])[1:]
    thaw(*replay, status=1, env=env)
    thaw(*replay)
