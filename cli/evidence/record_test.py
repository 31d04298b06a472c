"""`thaw record`, and `thaw check` once the legacy code has gone."""

import json
import re
import shlex

import pytest
from pytest_fixtures import Command

FILE = "retiring/ops.yaml"


@pytest.fixture(scope="module")
def recorded(lab):
    """Records in two steps, then deletes the legacy bindings and their source."""
    lab("record", FILE, "--op", "ramp")
    lab("record", FILE, "--op", "[tn]*")
    declarations = lab.cwd / FILE
    text = re.sub(r" +legacy: old_.*\n", "", declarations.read_text())
    declarations.write_text(text.replace("old.c, ", ""))
    (lab.cwd / "retiring/old.c").unlink()
    return (lab.cwd / "retiring/ops.record.jsonl").read_text()


@pytest.fixture
def record(lab, recorded):
    path = lab.cwd / "retiring/ops.record.jsonl"
    path.write_text(recorded)
    return path


@pytest.fixture
def check(lab, record):
    def run(*flags, status=0, **env):
        lab("check", FILE, "--json", "retired.json", *flags, status=status, env=env)
        return json.loads((lab.cwd / "retired.json").read_text())["results"]

    return run


def verdicts(rows):
    return [row["verdict"] for row in rows]


@pytest.mark.parametrize("seed", ["0", "7"])
def test_native_is_compared_with_the_record_under_the_divergences(check, seed):
    assert verdicts(check("--seed", seed)) == ["waived", "match", "match"]


def test_the_record_is_evidence_for_promotion(lab, record):
    assert "route: native" in lab("promote", FILE, "--op", "ramp", "--out", "-").stdout


def test_without_the_record_nothing_is_checked(check, record):
    record.unlink()
    assert verdicts(check(status=1)) == ["unchecked"] * 3


def test_a_later_fault_is_found_and_replayed(check, lab):
    rows = check(status=1, FAULT="value")
    assert verdicts(rows) == ["differ", "native_wrong", "differ"]
    replay = shlex.split(rows[0]["findings"][0]["replay"])[1:]
    lab(*replay, status=1, env={"FAULT": "value"})
    lab(*replay)


def test_a_fault_in_long_tensors_is_found_with_a_small_record(check, record):
    assert verdicts(check("--op", "ramp", status=1, FAULT="long")) == ["differ"]
    assert record.stat().st_size < 1 << 20


def test_a_record_that_no_longer_fits_is_a_finding(check, record, recorded):
    record.write_text(recorded.replace('"slope"', '"gradient"'))
    (row,) = check("--op", "ramp", status=1)
    (finding,) = row["findings"]
    assert (row["verdict"], finding["kind"]) == ("unchecked", "stale_record")
    assert "no argument gradient" in finding["message"]


def test_the_record_of_a_renamed_op_is_pointed_out(check, record, recorded):
    record.write_text(recorded.replace('"ramp"', '"relu"'))
    (row,) = check("--op", "ramp", status=1)
    assert any("relu" in remark for remark in row["remarks"])
    assert row["remarks"][-1].endswith("ops.record.jsonl")


def test_a_committed_record_of_format_1_is_read_as_people_save_it(check, lab, record):
    sample = (lab.cwd / "retiring/retired.record.jsonl").read_text()
    record.write_text(sample, encoding="utf-16", newline="\r\n")
    lab.mend("check", FILE, cause="the file is UTF-16")
    assert verdicts(check("--op", "ramp")) == ["match"]
    assert verdicts(check("--op", "ramp", status=1, FAULT="value")) == ["differ"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace('"format":1', '"format":2', 1), r":1:1: format 2 is newer"),
        (lambda text: text[: len(text) // 9], r":2:1: .*cut short"),
        (lambda text: text.replace('"form"', '"from"', 1), r":3:1: unknown key"),
    ],
)
def test_a_damaged_record_is_refused_with_its_line(lab, record, recorded, spoil, cause):
    record.write_text(spoil(recorded))
    assert re.search("ops.record.jsonl" + cause, lab("check", FILE, status=2).stderr)


def test_recording_again_cannot_lose_a_retired_row(lab, record, recorded):
    assert "no legacy kernel" in lab("record", FILE, status=2).stderr
    assert record.read_text() == recorded


def test_bazels_parity_test_finds_the_record_beside_the_declarations(root, tmp_path):
    parity_test = Command(root / "cli/evidence/retired_parity_test", root)
    env = {"XML_OUTPUT_FILE": str(tmp_path / "test.xml"), "TESTBRIDGE_TEST_ONLY": "*"}
    assert "SKIPPED" not in parity_test(env=env).stdout
    assert "disagree" in parity_test(status=1, env={**env, "FAULT": "value"}).stdout
