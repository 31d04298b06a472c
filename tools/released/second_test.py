"""What the second release read or wrote, in second/, opens whole and means what it meant."""

import json
import shutil

import pytest
from files_test import ONE_POINT, answer, fields, pick
from pytest_fixtures import ROOT, Command

SECOND = ROOT / "tools/released/second"


def stored(name):
    return json.loads((SECOND / name).read_text())


@pytest.fixture(scope="module")
def thaw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("second")
    shutil.copytree(SECOND, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return Command(ROOT / "cli/thaw", folder)


@pytest.mark.parametrize("name", ["ops.yaml", "unbuilt.yaml"])
def test_the_declarations_keep_their_fingerprints(thaw, tmp_path, name):
    thaw("gen", name, "--out", tmp_path)
    sources = "".join(source.read_text() for source in tmp_path.rglob("*.cc"))
    fingerprints = stored("fingerprints.json")[name]
    assert [op for op, text in fingerprints.items() if f'"{text}"' not in sources] == []


def test_the_check_gives_the_same_verdicts_and_has_lost_no_field(thaw):
    today = answer(thaw, "check", "ops.yaml", "--save-cases", "today", status=1)
    keys = ("op", "verdict")
    assert pick(today["results"], *keys) == pick(stored("check.json")["results"], *keys)
    assert fields(stored("check.json")) <= fields(today)


@pytest.mark.parametrize("op", ["product", "negate_each_", "delay", "planned_copy", "extreme"])
def test_a_saved_case_makes_the_same_call_and_shows_the_same_fault(thaw, op):
    [case] = (thaw.cwd / "saved").glob(f"{op}-*")
    [row] = answer(thaw, "replay", case, "ops.yaml", status=1)["results"]
    [then] = (row for row in stored("check.json")["results"] if row["op"] == op)
    assert pick(row["findings"], "call", "values") == pick(then["findings"], "call", "values")


def test_the_timing_of_an_export_has_lost_no_field(thaw):
    [today] = answer(thaw, "bench", "ops.yaml", "--op", "halve", *ONE_POINT)["results"]
    [then] = stored("bench.json")["results"]
    assert fields(then["exports"]) <= fields(today["exports"])


def test_the_census_is_the_same(thaw):
    arguments = ("functions.yaml", "--cwrap", "functions.cwrap", "--migrated", "ops.yaml")
    assert stored("census.json").items() <= answer(thaw, "census", *arguments).items()
