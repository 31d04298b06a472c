"""With default settings, thaw check catches each planted fault and passes each correct kernel."""

import planted
import pytest

FAULTS = [(name, op) for name, suite in planted.SUITES.items() for op in suite.ops(correct=False)]
CORRECT = [(name, op) for name, suite in planted.SUITES.items() for op in suite.ops(correct=True)]

# A replay compiles its op afresh, so each suite replays one fault of each kind.
REPLAYED = list({(name, planted.kind_of(op)): (name, op) for name, op in FAULTS}.values())


class Reports(dict):
    """Each suite's rows, checked when they are first asked for."""

    def __init__(self, folders):
        self.folders = folders

    def __missing__(self, suite):
        self[suite] = planted.SUITES[suite].check(self.folders.mktemp(suite))
        return self[suite]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return Reports(tmp_path_factory)


@pytest.mark.parametrize("suite", planted.SUITES)
def test_every_op_is_tested(reports, suite, record_testsuite_property):
    assert sorted(reports[suite]) == sorted(op for name, op in FAULTS + CORRECT if name == suite)
    for op, row in reports[suite].items():  # For tools/released/verdicts.py.
        record_testsuite_property(
            f"verdict of {op} {row['backend']} {row['dtype']}", row["verdict"]
        )


@pytest.mark.parametrize(("suite", "op"), FAULTS)
def test_fault_is_caught_and_blamed(reports, suite, op):
    planted.assert_caught(reports[suite][op])


@pytest.mark.parametrize(("suite", "op"), REPLAYED)
def test_saved_case_shows_the_fault_again(reports, thaw, suite, op):
    row = reports[suite][op]
    planted.skip_unless_run(row)
    finding = row["findings"][0]
    thaw(
        "replay", finding["case"], "--timeout", "1" if finding["kind"] == "hang" else "10", status=1
    )


def test_only_kernels_with_state_are_said_to_depend_on_earlier_calls(reports):
    for op, row in reports["cpu"].items():
        if any("not on every call" in finding["message"] for finding in row["findings"]):
            assert "earlier_call" in op or "reseeding" in op


@pytest.mark.parametrize(
    ("op", "code"),
    [
        ("native_sanitizer_past_heap_buffer", "copy[n] = 0"),
        ("native_sanitizer_past_table", "unused = table["),
        ("native_sanitizer_in_signed_overflow", "(a[i] + b[i]) & 1"),
        ("native_race_in_openmp", "done = done + 1"),
        ("native_race_in_threads", "done = done + 1"),
    ],
)
def test_a_sanitizers_finding_names_the_line(reports, op, code):
    (finding,) = reports["narrow"][op]["findings"]
    file, number = finding["location"].split(":")
    assert code in (planted.FOLDER / file).read_text().splitlines()[int(number) - 1]
    assert finding["location"] in finding["message"]


def test_a_sanitizers_finding_is_shrunk(reports):
    (finding,) = reports["narrow"]["native_sanitizer_past_heap_buffer"]["findings"]
    assert finding["call"].endswith("(x=float32[1])")


@pytest.mark.parametrize("op", ["correct_twice_with_openmp", "correct_twice_with_threads"])
def test_right_threaded_kernels_have_been_under_threadsanitizer(reports, op):
    assert reports["narrow"][op]["sanitizers"] == ["address", "thread"]


def test_the_planned_cases_alone_miss_most_narrow_faults(tmp_path):
    rows = planted.SUITES["narrow"].check(tmp_path, "--blind").values()
    assert sum(row["verdict"] == "match" for row in rows) > len(rows) * 2 / 3
    assert all("--blind" in row["remarks"][-1] for row in rows)


@pytest.mark.parametrize(("suite", "op"), CORRECT)
def test_correct_kernel_matches(reports, suite, op):
    planted.assert_matches(reports[suite][op])
