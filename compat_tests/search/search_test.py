"""What the search and the sanitizers tell a user, and what they do when a part cannot be had."""

import json
import shutil
import subprocess
import time

import pytest
from pytest_fixtures import ROOT, Command

FOLDER = ROOT / "compat_tests/search"
COMPILERS = {"gcc": {}, "clang": {"CC": "clang", "CXX": "clang++"}}


def lines_with(comment):
    lines = (FOLDER / "kernels.c").read_text().splitlines()
    return [f"kernels.c:{i}" for i, line in enumerate(lines, 1) if line.endswith(f"// {comment}.")]


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.thaw = Command(ROOT / "cli/thaw", folder)
        for name in ("kernels.c", "kernels.h", "ops.yaml"):
            (folder / name).write_text((FOLDER / name).read_text())

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def check(self, *flags, status=None, env=None):
        """Each op's row. The table is kept as `table`."""
        arguments = ["ops.yaml", "--json", "check.json", "--save-cases", "failed", *flags]
        self.table = self.thaw("check", *arguments, status=status, env=env).stdout
        report = json.loads((self.folder / "check.json").read_text())
        return {row["op"]: row for row in report["results"]}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("checked"))
    project.rows = project.check(status=1)
    return project


@pytest.fixture(scope="module", params=COMPILERS)
def rows(request, checked, tmp_path_factory):
    if request.param == "gcc":
        return checked.rows
    if not shutil.which("clang++"):
        pytest.skip("Clang is not installed")
    return Project(tmp_path_factory.mktemp("clang")).check(env=COMPILERS["clang"])


def kinds(row):
    return [(finding["side"], finding["kind"]) for finding in row["findings"]]


def test_a_row_lists_just_the_lines_that_no_case_can_reach(rows):
    row = rows["dead_code"]
    assert row["verdict"] == "match"
    coverage = row["coverage"]
    assert coverage["unreached"] == lines_with("Unreached")
    assert coverage["partly_reached"] == lines_with("Partly reached")
    assert coverage["lines"] - coverage["lines_reached"] == 2
    assert row["legacy_coverage"]["unreached"] == row["legacy_coverage"]["partly_reached"] == []


def test_a_gap_behind_a_vector_comparison_is_found(rows):
    assert kinds(rows["gap"]) == [("native", "value")]


def test_an_overrun_at_one_size_is_found_with_its_line(rows):
    if "sanitizers" not in rows["overrun"]:
        pytest.skip(rows["overrun"]["remarks"][0])
    (finding,) = rows["overrun"]["findings"]
    assert [finding["location"]] == lines_with("Overrun")
    assert finding["call"] == "overrun(x=float32[2777])"


def test_the_table_and_the_page_say_what_was_not_reached(checked):
    (line,) = (line for line in checked.table.splitlines() if line.startswith("dead_code  "))
    assert line.endswith("2 lines not reached")
    sizes = ("--min-size", "64", "--max-size", "64")
    checked.thaw(
        "status", "ops.yaml", "--check", "check.json", *sizes, "--html", "page.html", status=None
    )
    for text in (checked.table, (checked.folder / "page.html").read_text()):
        assert ", ".join(lines_with("Unreached")) in text


def test_a_report_is_excused_only_by_name_and_only_where_declared(checked):
    assert checked.rows["declared"]["verdict"] == "waived"
    assert ("legacy", "sanitizer") in kinds(checked.rows["undeclared"])
    (finding,) = checked.rows["declared_in_part"]["findings"]
    assert (finding["kind"], finding["call"]) == ("sanitizer", "declared_in_part(x=float32[2777])")
    assert kinds(checked.rows["stale"]) == [("legacy", "stale_divergence")]


def test_a_seed_gives_the_same_run_whatever_else_runs(checked):
    assert checked.check("--jobs", "1") == checked.rows


def test_a_sanitizers_case_fails_until_the_kernel_is_mended(checked, project):
    case = shutil.copy(
        checked.rows["overrun"]["findings"][0]["case"], project.folder / "a.case.json"
    )
    assert "AddressSanitizer" in project.thaw("replay", case, "ops.yaml", status=1).stdout
    (row,) = project.check("--op", "overrun", "--blind", status=0).values()
    assert any("was run without AddressSanitizer" in remark for remark in row["remarks"])
    project.edit("kernels.c", "calloc(9", "calloc(10")
    project.thaw("replay", case, "ops.yaml", status=0)


def test_the_next_run_starts_from_the_corpus(project):
    def kept():
        return {path: path.read_text() for path in project.folder.glob("corpus/*/*.case.json")}

    project.check("--op", "dead_code", "--corpus", "corpus", status=0)
    first = kept()
    assert any(json.loads(text)["arguments"]["x"]["sizes"] == [2777] for text in first.values())
    project.check("--op", "dead_code", "--corpus", "corpus", "--seed", "1", status=0)
    assert kept() == first
    # No comparison leads to that size any more.
    hashed = f"(n * 40503 ^ n * 977 >> 3) % 65521 == {(2777 * 40503 ^ 2777 * 977 >> 3) % 65521}"
    project.edit("kernels.c", "if (n == 2777) {\n    y[0] = 1;", f"if ({hashed}) {{\n    return;")
    project.check("--op", "dead_code", status=0)
    project.check("--op", "dead_code", "--corpus", "corpus", status=1)
    assert first.items() <= kept().items()

    project.edit("ops.yaml", "[0, 5000]", "[0, 2000]")
    (row,) = project.check("--op", "dead_code", "--corpus", "corpus", status=0).values()
    assert any("no longer allows" in remark for remark in row["remarks"])
    assert (
        "kernels.c" in project.thaw("check", "ops.yaml", "--corpus", "kernels.c", status=2).stderr
    )


def test_seconds_makes_the_search_longer(checked, project):
    start = time.monotonic()
    (row,) = project.check("--op", "dead_code", "--seconds", "3", status=0).values()
    assert time.monotonic() - start >= 3
    assert row["searched"] >= checked.rows["dead_code"]["searched"]
    refusal = project.thaw("check", "ops.yaml", "--blind", "--seconds", "3", status=2).stderr
    assert "--blind" in refusal


def test_a_prebuilt_library_gives_up_its_constants_and_is_named(project):
    command = ["cc", "-O2", "-shared", "-fPIC", "-s", "kernels.c", "-o", "libkernels.so"]
    subprocess.run(command, cwd=project.folder, check=True)
    project.edit("ops.yaml", "sources: [kernels.c]", "link: [libkernels.so]")
    (row,) = project.check("--op", "gap", status=1).values()
    assert kinds(row) == [("native", "value")]
    assert "coverage" not in row
    assert (
        "native calls prebuilt code, which was neither traced nor sanitized: libkernels.so"
        in row["remarks"]
    )


def test_code_that_needs_the_optimiser_is_still_sanitized(project):
    project.edit("kernels.c", "static void never_called", "inline void never_called")
    project.edit(
        "kernels.c", "  free(buffer);\n", "  free(buffer);\n  if (n < 0) never_called(y);\n"
    )
    (row,) = project.check("--op", "overrun", status=1).values()
    assert kinds(row) == [("native", "sanitizer")]
    assert any("optimised code" in remark for remark in row["remarks"])


def test_code_that_cannot_be_sanitized_is_still_checked_and_its_case_is_not_passed(
    checked, project
):
    project.edit(
        "kernels.c",
        "#include <stdlib.h>",
        "#include <stdlib.h>\n#ifdef __SANITIZE_ADDRESS__\n#error no\n#endif",
    )
    (row,) = project.check("--op", "gap", status=1).values()
    assert kinds(row) == [("native", "value")]
    assert any("neither traced nor sanitized" in remark for remark in row["remarks"])
    case = checked.rows["overrun"]["findings"][0]["case"]
    assert "needs AddressSanitizer" in project.thaw("replay", case, "ops.yaml", status=2).stderr
