"""Right kernels that are declared with indices match, and faulty ones are caught."""

import json
import math

import pytest
from pytest_fixtures import ROOT, Command

OPS = ["product", "scan", "filter", "gather"]
FAULTY = {"INDEXED_FAULTS": "1"}


@pytest.fixture
def command(tmp_path):
    return Command(ROOT / "compat_tests/indexed/indexed_thaw", tmp_path)


def verdicts(result):
    return {row["op"]: row["verdict"] for row in json.loads(result.stdout)["results"]}


def test_right_kernels_match(command):
    assert verdicts(command("check", "--json", "-")) == dict.fromkeys(OPS, "match")


def test_faults_are_caught_shrunk_and_replayed(command, tmp_path):
    result = command("check", "--json", "-", "--save-cases", "cases", status=1, env=FAULTY)
    assert verdicts(result) == dict.fromkeys(OPS, "native_wrong")
    saved = sorted((tmp_path / "cases").iterdir())
    assert {path.name.split("-")[0] for path in saved} == set(OPS)
    for path in saved:
        arguments = json.loads(path.read_text())["arguments"].values()
        assert all(math.prod(x["sizes"]) <= 8 for x in arguments if isinstance(x, dict)), arguments
        command("replay", path, status=1, env=FAULTY)
        command("replay", path)
