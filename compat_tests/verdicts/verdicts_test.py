"""A pass means that the results were compared and could have failed, and blame needs proof."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
from pytest_fixtures import ROOT, Command

OPS = ROOT / "compat_tests/verdicts/ops.yaml"

# An op's verdict, and words that its row must have.
EXPECTED = {
    "undecided": ("differ", "no precision decides the reference"),
    "broken_down": ("differ", "the reference breaks down"),
    "broken_down_but_agreed": ("match", "the reference could not judge"),
    "broken_down_call": ("differ", "the reference breaks down"),
    "overflowing_call": ("match", "the reference could not judge"),
    "outside_a_functions_domain": ("native_wrong", "gives a number for NaN"),
    "difference_of_infinities": ("native_wrong", "gives a number for NaN"),
    "wide_integers": ("differ", "the reference could not take"),
    "wide_integers_kept": ("match", "no case with larger integers"),
    "slow_reference": ("native_wrong", "the reference is slow, .*the largest included"),
    "scalar_as_a_float": ("match", ""),
    "scalar_as_a_double": ("match", ""),
    "scalar_newly_narrowed": ("differ", "may take a scalar as a float"),
    "call_passes_nan_on": ("native_wrong", "gives a number for NaN"),
    "call_overflows_to_zero": ("match", "the reference could not judge"),
    "call_loses_digits": ("match", "the reference could not judge"),
    "beside_a_nan": ("native_wrong", "legacy is far closer"),
    "beside_a_wrong_zero": ("native_wrong", "legacy is far closer"),
    "beside_a_bad_range": ("native_wrong", "legacy is far closer"),
    "better_than_a_bad_range": ("match", ""),
    "as_bad_as_legacy": ("match", ""),
    "beside_a_cancelling_sum": ("native_wrong", "legacy is far closer"),
    "better_sum": ("match", ""),
    "where_legacy_overflows": ("native_wrong", "legacy sets no standard here"),
    "where_legacy_is_waived": ("native_wrong", "legacy sets no standard here"),
    "sum_in_another_order": ("match", ""),
    "slow_sum_kept": ("match", "legacy is slow, .*the largest included"),
    "slow_sum_spoilt": ("native_wrong", "legacy is slow"),
    "only_as_declared": ("waived", ""),
    "native_overrun": ("native_wrong", "writes past the end"),
    "legacy_overrun": ("legacy_wrong", "writes past the end"),
    "declared_overrun": ("waived", ""),
    "overrun_then_error": ("native_wrong", "writes past the end"),
    "native_crash": ("native_wrong", r"crashes.*x\[0\]"),
    "legacy_waived_throughout": ("unchecked", "a divergence allows any value"),
    "legacy_held_to_its_own": ("unchecked", "a divergence allows any value"),
    "native_waived_throughout": ("unchecked", "a divergence allows any value"),
    "boundless_contract": ("unchecked", "the contract allows any value"),
    "alone": ("unchecked", "there is one side"),
    "legacy_always_crashes": ("unchecked", "neither a reference nor a result of legacy"),
    "legacy_crashes_first": ("differ", "and legacy disagree"),
    "slow_legacy": ("native_wrong", "legacy is slow"),
    "slow_legacy_and_no_reference": ("native_wrong", "leaves an element unwritten"),
    "slow_legacy_and_right_native": ("match", "legacy is slow, .*the largest included"),
    "slow_legacy_refuses_too": ("match", "both sides refused"),
    "always_refused": ("unchecked", "both sides refused every case: .*status"),
    "singular": ("differ", "where legacy reports an error"),
    "one_bug": ("native_wrong", "ULP off.*it also gives a number for NaN"),
    "one_bug_and_no_reference": ("differ", "disagree by"),
    "one_bug_in_a_sum": ("native_wrong", "ULP of the scale off"),
    "two_bugs": ("native_wrong", "ULP off.*gives NaN for a number"),
    "tolerance": ("native_wrong", r"is 0.004 \(4 times the tolerance\) off"),
    "true_zero": ("native_wrong", r"is 0.9 \(1.8 times the tolerance\) off"),
    "called_reference": ("native_wrong", r'"x\[0\]": {"decimal": "7\d\d'),
    "killed": ("unchecked", "out of memory"),
    "reference_crashes": ("unchecked", "its `reference` crashes"),
    "near_a_tie": ("match", ""),
    "rounds_to_infinity": ("match", ""),
    "no_memory": ("unchecked", "out of memory"),
    "last": ("match", ""),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    thaw = Command(ROOT / "cli/thaw", tmp_path_factory.mktemp("run"))
    return thaw("check", OPS, "--json", "-", status=2)


@pytest.fixture(scope="module")
def rows(run):
    return {row["op"]: row for row in json.loads(run.stdout)["results"]}


def test_an_error_in_one_row_loses_no_other(rows):
    assert list(rows) == list(EXPECTED)


@pytest.mark.parametrize("op", EXPECTED)
def test_verdict_and_reason(rows, op):
    verdict, words = EXPECTED[op]
    text = json.dumps(rows[op])
    assert re.fullmatch(verdict, rows[op]["verdict"]), text
    assert re.search(words, text), text


@pytest.mark.parametrize("op", ["killed", "reference_crashes", "no_memory"])
def test_no_kernel_is_blamed_for_what_stopped_the_row(rows, op):
    assert rows[op]["findings"] == []


@pytest.mark.parametrize(
    ("op", "count"),
    [("one_bug", 1), ("one_bug_and_no_reference", 1), ("one_bug_in_a_sum", 1), ("two_bugs", 2)],
)
def test_each_bug_gives_one_finding(rows, op, count):
    assert len(rows[op]["findings"]) == count, rows[op]["findings"]


def test_a_nan_does_not_hide_the_worst_finite_error(rows):
    assert rows["two_bugs"]["native_error"] == "inf"
    assert 4 < rows["two_bugs"]["native_finite_error"] < 10


def test_a_failing_row_is_in_its_contracts_unit(run):
    assert re.search(r"^tolerance .*native_wrong .* 400% tol", run.stderr, re.MULTILINE)


def test_an_unchecked_native_fails_the_run_and_its_junit_case(thaw):
    result = thaw("check", OPS, "--op", "[al][la][os][nt]*", "--junit", "-", status=1)
    assert "FAILED with 1 unchecked row: 1 match, 1 unchecked" in result.stderr
    assert ElementTree.XML(result.stdout).find(".//failure").get("type") == "unchecked"


HALVE = """namespace: lab
c_includes: [kernels.h]
link: [%s]
ops:
  - func: halve(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    dispatch: {CPU: {%s}}
"""
CALL = "'halve(x.data, out.data, x.numel)'"
KERNEL = "void halve(const float* x, float* y, long n) { while (n--) y[n] = x[n] / 2; }\n"


def test_a_run_that_checked_nothing_fails(thaw, tmp_path):
    (tmp_path / "kernels.h").write_text("static inline " + KERNEL)
    (tmp_path / "ops.yaml").write_text(HALVE % ("", f"legacy: {CALL}"))
    result = thaw("check", "ops.yaml", "--junit", "-", status=1)
    assert "FAILED because nothing was checked" in result.stderr
    assert ElementTree.XML(result.stdout).get("failures") == "1"


def test_a_library_that_flushes_subnormals_as_it_loads_is_found_out(thaw, tmp_path):
    (tmp_path / "kernels.h").write_text("void halve(const float* x, float* y, long n);\n")
    (tmp_path / "halve.c").write_text(
        "#include <xmmintrin.h>\n"
        "__attribute__((constructor)) static void flush(void) {\n"
        "  _mm_setcsr(_mm_getcsr() | 0x8040);\n"
        "}\n" + KERNEL
    )
    subprocess.run(["cc", "-fPIC", "-shared", "halve.c", "-o", "libh.so"], cwd=tmp_path, check=True)
    (tmp_path / "ops.yaml").write_text(HALVE % ("libh.so", f"legacy: {CALL}, native: {CALL}"))
    result = thaw("check", "ops.yaml", status=1)
    assert "differ" in result.stdout
    assert "loading the kernels changes the flush-to-zero mode" in result.stdout


def test_shards_lose_no_form_and_an_unchecked_form_fails(tmp_path):
    test = Command(ROOT / "compat_tests/verdicts/alone_parity_test", tmp_path)
    failed = set()
    for index in "012":
        shard = {"TEST_TOTAL_SHARDS": "3", "TEST_SHARD_INDEX": index}
        env = shard | {"G" + name: value for name, value in shard.items()}
        output = test(status=None, env=env | {"XML_OUTPUT_FILE": "", "TESTBRIDGE_TEST_ONLY": "*"})
        failed |= set(re.findall(r"FAILED  \] twice\.cpu_float32_(\w+)", output.stdout))
    assert failed == {"function", "inplace", "out"}
