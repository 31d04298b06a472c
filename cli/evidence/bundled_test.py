"""The verbs without a FILE, on the bundled ops."""

import json
import re
import resource
import subprocess

import pytest


@pytest.fixture
def thaw(bundled_thaw):
    return bundled_thaw


def results(path):
    return {row["op"]: row for row in json.loads(path.read_text())["results"]}


def test_the_built_in_ops_are_timed_within_the_bounds_given(thaw, tmp_path):
    flags = ("--min-size", "1e3", "--max-size", "4096", "--layout", "strided", "--threads", "1")
    thaw("bench", "--backend", "cpu", "--dtype", "float64", *flags, "--json", "all.json")
    rows = results(tmp_path / "all.json")
    assert {"neg", "var", "geometric_", "batch_box_cox"} <= rows.keys()
    assert [point["numel"] for point in rows["var"]["points"]] == [1000, 1024, 4096]


@pytest.mark.parametrize(("op", "dtype"), [("sum", "float16"), ("histc", "float32")])
def test_a_result_that_overflows_or_needs_its_cases_is_verified(thaw, op, dtype):
    flags = ("--op", op, "--dtype", dtype, "--min-size", "1e5", "--max-size", "1e5")
    rows = json.loads(thaw("bench", "--backend", "cpu", *flags, "--json", "-").stdout)["results"]
    assert rows
    for row in rows:
        assert row["points"] and all(point["verified"] for point in row["points"])


def test_the_gpu_is_timed_or_reported_as_not_run(thaw, tmp_path):
    flags = ("--op", "log2", "--dtype", "float32", "--max-size", "1e6", "--json", "gpu.json")
    thaw("bench", "--backend", "cuda", *flags)
    row = results(tmp_path / "gpu.json")["log2"]
    if "not_run" in row:
        assert row["points"] == []
        pytest.skip(row["not_run"])
    assert row["points"][-1]["numel"] == 10**6
    assert all(point["verified"] for point in row["points"])


def test_a_full_disk_leaves_the_old_routes_and_report(thaw, tmp_path):
    row = ("--op", "neg", "--backend", "cpu", "--dtype", "int8")
    thaw("check", *row, "--json", "check.json")
    thaw("bench", *row, "--max-size", "1", "--json", "bench.json")
    promote = ["promote", *row, "--check", "check.json", "--bench", "bench.json"]
    promote += ["--json", "promote.json"]
    thaw(*promote)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = subprocess.run(
        [thaw.program, *promote],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 2
    assert f"cannot write {tmp_path}/routes.yaml" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_built_in_ops_need_no_saved_reports(thaw):
    assert re.search(
        r"log2 +cpu +float32 +native +match.*x at 64 ",
        thaw(
            "status", "--op", "log2", "--dtype", "float32", "--backend", "cpu", "--max-size", "64"
        ).stdout,
    )
