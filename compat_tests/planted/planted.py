"""The planted ops, and what their names say must be found.

An op named BLAME_KIND_FAULT must get BLAME's verdict, with a finding of that KIND for each side
that is blamed. KIND is `any` where it depends on timing or on what lies in memory. An op named
correct_* must match.
"""

import ctypes
import functools
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from pytest_fixtures import ROOT, Command

FOLDER = ROOT / "compat_tests/planted"

_THAW = ROOT / "cli/thaw"
_VERDICTS = {
    "legacy": "legacy_wrong",
    "native": "native_wrong",
    "both": "both_wrong",
    "differ": "differ",
}
_NAME = re.compile(r"(?P<blame>[a-z]+)_(?P<kind>out_of_bounds|input_changed|[a-z]+)_\w+")

type Row = dict[str, Any]


@functools.cache
def _has_gpu() -> bool:
    try:
        return bool(ctypes.CDLL("libcuda.so.1").cuInit(0) == 0)
    except OSError:
        return False


@dataclass(frozen=True)
class Suite:
    """Declaration files that are compiled and checked together."""

    names: tuple[str, ...]

    @property
    def files(self) -> list[Path]:
        return [FOLDER / f"{name}.yaml" for name in self.names]

    def ops(self, *, correct: bool) -> list[str]:
        text = "\n".join(file.read_text() for file in self.files)
        names = re.findall(r"func:(?: >-)?\s+(\w+)\(", text)
        return [name for name in names if name.startswith("correct_") == correct]

    def check(self, folder: Path, *flags: str) -> dict[str, Row]:
        """Runs thaw check in `folder`, and returns each op's row."""
        report = folder / "report.json"
        report.unlink(missing_ok=True)
        arguments: list[str | Path] = [
            *self.files,
            *flags,
            "--json",
            report,
            "--save-cases",
            folder,
        ]
        env = {} if _has_gpu() else {"THAW_NVCC": "none"}  # It would take half a minute.
        result = Command(_THAW, folder)("check", *arguments, status=None, env=env)
        assert report.exists(), result.stderr
        rows = json.loads(report.read_text())["results"]
        verdicts = {row["verdict"] for row in rows}
        assert result.returncode == (verdicts - {"not_run"} != {"match"})
        return {row["op"]: row for row in rows}


SUITES = {
    "cpu": Suite(("values", "position", "memory", "state", "reductions", "random", "correct")),
    "narrow": Suite(("narrow",)),
    "cuda": Suite(("cuda",)),
}


def kind_of(op: str) -> str:
    name = _NAME.fullmatch(op)
    assert name
    return name["kind"]


def skip_unless_run(row: Row) -> None:
    if row["backend"] == "cuda" and row["verdict"] == "not_run":
        pytest.skip(f"CUDA kernels were not run: {row['note']}")
    if row["op"].endswith("_on_avx2") and " avx2 " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX2")


def assert_matches(row: Row) -> None:
    skip_unless_run(row)
    assert row["verdict"] == "match", (row["op"], row["findings"])


def assert_caught(row: Row) -> None:
    skip_unless_run(row)
    name = _NAME.fullmatch(row["op"])
    assert name
    found = {(finding["side"], finding["kind"]) for finding in row["findings"]}
    assert row["verdict"] == _VERDICTS[name["blame"]], found
    if name["kind"] == "any":
        return
    sides = {side for side, kind in found if kind == name["kind"]}
    assert sides, found
    if name["blame"] != "differ":
        assert sides == ({"legacy", "native"} if name["blame"] == "both" else {name["blame"]})
