"""The files in grown/, which have what the formats gained after the first release, still open."""

import json
import shutil
import sys

import pytest
from files_test import ONE_POINT, answer, leaves
from pytest_fixtures import ROOT, Command

GROWN = ROOT / "tools/released/grown"


def stored(name):
    return json.loads((GROWN / name).read_text())


@pytest.fixture
def thaw(tmp_path, monkeypatch):
    monkeypatch.setenv("THAW_PYTHON", sys.executable)
    shutil.copytree(GROWN, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return Command(ROOT / "cli/thaw", tmp_path)


def test_the_shards_merge_to_the_same_report(thaw):
    merged = answer(thaw, "merge", "shard-1.json", "shard-2.json", status=1)
    assert leaves(stored("check.json")).items() <= leaves(merged).items()


def test_the_routes_are_accepted_and_name_the_same_candidate(thaw):
    explained = thaw(
        "explain", "twice", "ops.yaml", "--routes-file", "routes.yaml", "--numel", "256"
    )
    assert "float32: blocked," in explained.stdout


def test_the_case_replays_its_candidate(thaw):
    [case] = (thaw.cwd / "saved").iterdir()
    [row] = answer(thaw, "replay", case, status=1)["results"]
    assert (row["candidate"], row["findings"][0]["kind"]) == ("hasty", "unwritten")


def test_the_reports_give_the_same_route_but_for_their_build(thaw):
    today = answer(thaw, "bench", "ops.yaml", "--candidate", "small", *ONE_POINT)
    check = stored("check.json") | {"build": today["build"]}
    bench = stored("bench.json") | {key: today[key] for key in ("build", "machine")}
    (thaw.cwd / "check.json").write_text(json.dumps(check))
    (thaw.cwd / "bench.json").write_text(json.dumps(bench))
    evidence = ("--check", "check.json", "--bench", "bench.json")
    [row] = answer(thaw, "promote", "ops.yaml", *evidence, status=1)["results"]
    assert row["route"] == "small+blocked@256"
