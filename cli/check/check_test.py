"""`thaw check` and `thaw replay`, on kernels whose faults are switched on from outside."""

import json
import os
import shlex
import shutil
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest


@pytest.fixture
def tmp_path(tmp_path_factory):
    """One folder for all, so that the kernels are compiled once."""
    folder = tmp_path_factory.getbasetemp() / "kernels"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


@pytest.fixture
def check(thaw, root, tmp_path):
    shutil.copytree(
        root / "cli/check/testdata", tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    tmp_path.chmod(0o755)

    def run(op, fault, *flags, status=1, **env):
        arguments = ("check", "ops.yaml", "--op", op, "--json", "report.json", *flags)
        thaw(*arguments, status=status, env={"FAULT": fault, **env})
        return json.loads((tmp_path / "report.json").read_text())["results"]

    return run


def edit(folder, old, new):
    text = (folder / "ops.yaml").read_text()
    assert old in text
    (folder / "ops.yaml").write_text(text.replace(old, new))


def declare(folder, divergence):
    edit(folder, "contract: exact\n", f"contract: exact\n    divergences: [{divergence}]\n")


@pytest.mark.parametrize("fault", ["both:noise", "native:backwards"])
def test_right_kernels_match_whatever_the_routes(check, fault):
    rows = check("*", fault, "--seed", "7", status=0, THAW_ROUTES="nonsense")
    assert [row["verdict"] for row in rows] == ["match"] * 3


@pytest.mark.parametrize(
    ("op", "fault", "kind", "shown"),
    [
        ("halve", "native:zero", "value", "float32[1]"),
        ("halve", "both:flush", "value", "ULP off"),
        ("halve", "legacy:tail", "unwritten", "float32[1]"),
        ("halve", "native:long", "value", "float32[300001]"),
        ("halve", "native:misaligned", "value", "ULP off"),
        ("halve", "legacy:tired", "value", "earlier calls"),
        ("halve", "native:overrun", "out_of_bounds", "past the end"),
        ("halve", "legacy:read_before", "out_of_bounds", "reads before the start of self"),
        ("halve", "native:read_after", "out_of_bounds", "reads past the end of self"),
        ("halve", "legacy:scribble", "input_changed", "float32[1]"),
        ("halve", "native:rounding", "environment", "rounding mode"),
        ("halve", "legacy:refuse", "error", "float32[9]"),
        ("halve", "legacy:abort", "crash", "five is <right> out"),
        ("halve", "native:exit", "crash", "float32[41]"),
        ("total", "native:seam", "value", "ULP of the scale off"),
        ("exponential_", "native:endpoint", "support", "scripted"),
        ("exponential_", "legacy:bias", "distribution", "does not follow"),
        ("exponential_", "native:repeat", "dependence", "5000 later"),
        ("exponential_", "native:reseed", "seeding", "same seed"),
    ],
)
def test_a_fault_is_blamed_shrunk_and_replayed(check, thaw, op, fault, kind, shown):
    (row,) = check(op, fault)
    assert row["verdict"] == fault.split(":")[0] + "_wrong"
    found = [finding for finding in row["findings"] if finding["kind"] == kind]
    assert shown in json.dumps(found), row["findings"]
    replay = shlex.split(found[0]["replay"])[1:]
    thaw(*replay, status=1, env={"FAULT": fault})
    thaw(*replay)


def test_a_hang_is_a_finding_and_the_run_goes_on(check):
    rows = check("[ht]*", "legacy:hang", "--timeout", "2")
    assert [row["verdict"] for row in rows] == ["legacy_wrong", "match"]
    assert rows[0]["findings"][0]["kind"] == "hang"


def test_sides_that_refuse_the_same_cases_agree(check):
    (row,) = check("halve", "both:refuse", status=0)
    assert "both sides refused" in row["remarks"][0]


@pytest.mark.parametrize(
    ("op", "fault", "verdict"),
    [
        ("halve", "native:zero", "differ"),
        ("halve", "native:tail", "native_wrong"),
        ("exponential_", "native:bias", "differ"),
    ],
)
def test_without_a_reference_only_a_sure_fault_is_blamed(check, tmp_path, op, fault, verdict):
    edit(tmp_path, "reference:", "# reference:")
    assert check(op, fault)[0]["verdict"] == verdict


def test_native_may_be_held_to_legacys_worst_error(check, tmp_path):
    edit(tmp_path, "contract: exact", "contract: no_worse_than_legacy")
    assert check("halve", "legacy:flush", status=0)[0]["verdict"] == "match"
    assert check("halve", "native:flush")[0]["verdict"] == "native_wrong"


def test_a_divergence_covers_its_scope_and_goes_stale(check, tmp_path):
    declare(tmp_path, '{side: legacy, when: "self == 0", reason: It loses the sign.}')
    assert check("halve", "legacy:zero", status=0)[0]["verdict"] == "waived"
    assert check("halve", "both:zero")[0]["verdict"] == "native_wrong"
    assert check("halve", "legacy:flush")[0]["verdict"] == "legacy_wrong"
    (row,) = check("halve", "none:none", "--seed", "3")
    assert [finding["kind"] for finding in row["findings"]] == ["stale_divergence"]


def test_a_declared_crash_is_waived(check, tmp_path):
    declare(tmp_path, '{side: legacy, when: "self.numel == 5", reason: It aborts.}')
    assert check("halve", "legacy:abort", status=0)[0]["verdict"] == "waived"


def test_a_committed_case_of_format_1_runs_in_another_checkout(check, thaw, tmp_path):
    edit(tmp_path, "contract: exact\n", "contract: exact\n    domain: {self: [1, 2]}\n")
    check("halve", "native:zero", status=0)
    (tmp_path / "cases").mkdir()
    case = tmp_path / "cases/zero.case.json"
    case.write_text((tmp_path / "format1.json").read_text(), encoding="utf-16", newline="\r\n")
    thaw.mend("replay", case, cause="the file is UTF-16")
    assert check("halve", "native:zero")[0]["verdict"] == "native_wrong"
    thaw("replay", case, status=1, env={"FAULT": "native:zero"})
    thaw("replay", case)


def test_a_committed_case_of_a_renamed_op_is_pointed_out(check, tmp_path):
    text = (tmp_path / "format1.json").read_text()
    (tmp_path / "old.case.json").write_text(text.replace('"halve"', '"bisect"'))
    remark = check("halve", "none:none", status=0)[0]["remarks"][-1]
    assert "old.case.json was not run, since bisect cpu float32 is not declared" in remark


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "bad.json:2:"),
        ('"form"', '"from"', "unknown key"),
        ("1.5*2 nan:7fc00001", "1.5", "expected 4 values, got 2"),
        ('"sizes": [4], "strides": [2]', '"sizes": [99999, 99999]', "elements"),
        ('"self"', '"other"', "no argument other"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(check, thaw, tmp_path, old, new, cause):
    (tmp_path / "bad.json").write_text((tmp_path / "format1.json").read_text().replace(old, new))
    assert cause in thaw("replay", "bad.json", status=2).stderr


def test_junit_keeps_a_kernels_words_as_text(check, tmp_path):
    check("halve", "native:abort", "--junit", "report.xml")
    failure = ElementTree.parse(tmp_path / "report.xml").find(".//testcase/failure")
    assert "five is <right> out" in failure.text


@pytest.mark.parametrize(("flag", "parse"), [("--json", json.loads), ("--junit", ElementTree.XML)])
def test_a_report_has_standard_output_to_itself(check, thaw, flag, parse):
    arguments = ("check", "ops.yaml", "--op", "halve", flag, "-")
    result = thaw(*arguments, status=1, env={"FAULT": "native:zero"})
    assert len(parse(result.stdout)) > 0
    assert "native_wrong" in result.stderr


def test_shards_divide_the_rows(check):
    env = {"TEST_TOTAL_SHARDS": "2", "TEST_SHARD_INDEX": "1"}
    assert [row["op"] for row in check("*", "none:none", status=0, **env)] == ["total"]


def test_a_sweep_tries_every_value_of_the_domain(check, tmp_path):
    edit(tmp_path, "contract: exact\n", "contract: exact\n    domain: {self: [1, 2]}\n")
    assert check("halve", "none:none", "--exhaustive", status=0)[0]["swept"] == 2**23 + 1


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("native:needle", "value"),
        ("legacy:needle", "value"),
        ("native:needle_once", "unstable"),
        ("legacy:needle_scribble", "input_changed"),
        ("legacy:scribble_once", "input_changed"),
        ("native:scribble_once", "input_changed"),
        ("legacy:needle_abort", "crash"),
    ],
)
def test_a_sweep_blames_the_side_that_fails_on_one_input(check, tmp_path, fault, kind):
    edit(tmp_path, "contract: exact\n", "contract: exact\n    domain: {self: [1, 2]}\n")
    flags = ("--exhaustive", "--blind", "--jobs", "1")
    [row] = check("halve", fault, *flags, ONCE=str(tmp_path / "once"))
    assert (row["verdict"], row["findings"][0]["kind"]) == (fault[:6] + "_wrong", kind)


def test_a_waived_crash_does_not_hide_that_the_other_side_changed_its_input(check, tmp_path):
    edit(tmp_path, "contract: exact\n", "contract: exact\n    domain: {self: [1, 2]}\n")
    declare(tmp_path, "{side: native, when: self > 1.25, faults: [crash], reason: It aborts.}")
    flags = ("--exhaustive", "--blind", "--jobs", "1")
    [row] = check("halve", "both:scribble_or_abort", *flags, ONCE=str(tmp_path / "once"))
    assert (row["verdict"], row["findings"][0]["kind"]) == ("legacy_wrong", "input_changed")


@pytest.mark.usefixtures("check")
def test_a_kernel_that_converts_is_tried_in_each_dtype_that_promotes(thaw, tmp_path):
    # Legacy is only ever given copies in the row's dtype.
    thaw("check", "converts.yaml", "--blind", env={"FAULT": "legacy"})
    flags = ("--blind", "--save-cases", "mixed")
    found = thaw("check", "converts.yaml", *flags, status=1, env={"FAULT": "native"}).stdout
    assert "native_wrong" in found
    assert "other=int8[1]" in found
    case = min((tmp_path / "mixed").iterdir())
    assert json.loads(case.read_text())["settings"]["stored"] == "int8"
    thaw("replay", case, status=1, env={"FAULT": "native"})
    thaw("replay", case)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("out, self, other)', converts", "out.data, self, other)', converts", "each tensor whole"),
        ("converts: true", "converts: true, layout: {self: {align: 64}}", "cannot have `layout`"),
    ],
)
@pytest.mark.usefixtures("check")
def test_a_kernel_that_converts_cannot_look_into_a_tensor(thaw, tmp_path, old, new, message):
    (tmp_path / "bad.yaml").write_text((tmp_path / "converts.yaml").read_text().replace(old, new))
    assert message in thaw("check", "bad.yaml", status=2).stderr


@pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="there is no GPU")
@pytest.mark.usefixtures("check")
def test_a_sweep_on_the_gpu_finds_one_wrong_result(thaw):
    arguments = ("check", "gpu.yaml", "--exhaustive", "--blind")
    assert "swept all" in thaw(*arguments).stdout
    assert "native_wrong" in thaw(*arguments, status=1, env={"FAULT": "native:needle"}).stdout


@pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="there is no GPU")
@pytest.mark.parametrize("fault", ["native:stream", "legacy:read_after", "native:overrun"])
def test_a_fault_on_the_gpu_is_blamed(check, thaw, fault):
    thaw("check", "gpu.yaml")
    assert fault[:6] + "_wrong" in thaw("check", "gpu.yaml", status=1, env={"FAULT": fault}).stdout


def workers(fault):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "comm").read_text() == "thaw-worker\n":
                found += [process] if fault.encode() in (process / "environ").read_bytes() else []
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_no_worker_outlives_a_killed_run(check, thaw, tmp_path):
    fault = f"both{os.getpid()}:hang"
    command = [thaw.program, "check", "ops.yaml", "--op", "halve", "--timeout", "600"]
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "FAULT": fault}) as run:
        try:
            wait_until(lambda: len(workers(fault)) >= 2)
            time.sleep(0.5)  # For one of them to reach the hang.
        finally:
            run.kill()
    wait_until(lambda: not workers(fault))
