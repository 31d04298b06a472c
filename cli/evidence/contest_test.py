"""Several candidates, the shapes of a real program, and a check in shards."""

import json
import re

import pytest

OPS = "contest/ops.yaml"
SHAPES = ("--shapes", "contest/shapes.json")
QUICK = ("--layout", "contiguous", "--threads", "1", "--seconds", "600")


def report(lab, *arguments, status):
    return json.loads(lab(*arguments, "--json", "-", status=status).stdout)


@pytest.fixture(scope="module")
def checked(lab):
    lab("check", OPS, "--blind", "--json", "contest.json", status=1)
    return json.loads((lab.cwd / "contest.json").read_text())


def test_each_candidate_has_a_verdict_and_its_case_replays_it(lab, checked):
    verdicts = [(row.get("candidate"), row["verdict"]) for row in checked["results"]]
    assert verdicts == [
        ("small", "match"),
        ("blocked", "match"),
        ("hasty", "native_wrong"),
        (None, "match"),
    ]
    case = checked["results"][2]["findings"][0]["case"]
    assert [row["candidate"] for row in report(lab, "replay", case, status=1)["results"]] == [
        "hasty"
    ]
    lab("check", OPS, "--blind", "--candidate", "b*")


def test_each_size_goes_to_the_fastest_that_is_right(lab, checked):
    table = lab(
        "bench", OPS, "--op", "twice", *QUICK, "--json", "contest_bench.json", status=1
    ).stdout
    ranking = table.partition("the fastest first")[2]
    assert re.search(r"\b4 +small .*, blocked .*, legacy", ranking)
    assert re.search(r"16384 +blocked .*, small .*, legacy", ranking)
    evidence = ("--op", "twice", "--check", "contest.json", "--bench", "contest_bench.json")
    [row] = report(lab, "promote", OPS, *evidence, "--out", "contest_routes.yaml", status=1)[
        "results"
    ]
    assert re.fullmatch(r"small\+blocked@(64|256|1024)", row["route"])
    assert "hasty is out" in row["reason"]
    for numel, side in (("4", "small"), ("9000", "blocked")):
        explained = lab(
            "explain", "twice", OPS, "--routes-file", "contest_routes.yaml", "--numel", numel
        )
        assert f"float32: {side}," in explained.stdout
    lab("status", OPS, *evidence, "--html", "contest.html", status=1)
    assert "hasty" in (lab.cwd / "contest.html").read_text()


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ("twice=blockd", 'did you mean "blocked"'),
        ("rows=small", "small"),
        ("twice=small@9+blocked@3", "ris"),
    ],
)
def test_a_bad_route_is_named(lab, route, message):
    assert message in lab("explain", "*", OPS, "--routes", route, status=2).stderr


def test_a_programs_shapes_are_checked_and_timed(lab, checked):
    [row] = report(lab, "check", OPS, "--op", "rows", "--blind", *SHAPES, status=1)["results"]
    assert "[37, 211]" in row["findings"][0]["call"]
    rows = report(lab, "bench", OPS, "--candidate", "blocked", *QUICK, *SHAPES, status=0)["results"]
    assert [point["numel"] for point in rows[0]["points"]] == [5000]
    promoted = report(
        lab, "promote", OPS, "--op", "rows", *QUICK, *SHAPES, "--out", "seen.yaml", status=1
    )
    assert [row["route"] for row in promoted["results"]] == ["legacy"]


def test_a_file_of_other_shapes_is_refused(lab):
    text = (lab.cwd / SHAPES[1]).read_text()
    for wrong, message in (
        (text.replace("contest/", "other/"), "no call"),
        (text.replace("1,", "2,", 1), "format"),
    ):
        (lab.cwd / "wrong_shapes.json").write_text(wrong)
        assert message in lab("check", OPS, "--shapes", "wrong_shapes.json", status=2).stderr


def test_merged_shards_are_the_whole_check(lab, checked):
    shards = [f"shard{number}.json" for number in (1, 2, 3)]
    for number, path in enumerate(shards, 1):
        lab("check", OPS, "--blind", "--shard", f"{number}/3", "--json", path, status=None)
    assert report(lab, "merge", *reversed(shards), status=1) == checked
    assert "shard 2/3 is missing" in lab("merge", shards[0], shards[2], status=2).stderr
    assert "the same shard" in lab("merge", *shards, shards[0], status=2).stderr
    assert "not the report of a shard" in lab("merge", "contest.json", status=2).stderr
    assert "I from 1 to N" in lab("check", OPS, "--shard", "4/3", status=2).stderr


def test_a_long_run_that_passes_ends_with_a_few_lines(lab):
    many = "".join(f"          c{i}: twice(x.data, out.data, x.numel, 0)\n" for i in range(41))
    text = (lab.cwd / OPS).read_text().partition("          small:")[0].replace("16384", "8")
    (lab.cwd / "contest/many.yaml").write_text(text.replace("40000", "0") + many)
    lines = lab("check", "contest/many.yaml", "--blind").stdout.strip().splitlines()
    assert len(lines) < 5
    assert lines[-1].startswith("PASSED: 41 match")
    assert lab("check", "contest/many.yaml", "--blind", "--verbose").stdout.count(" match ") > 40
