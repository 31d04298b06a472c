"""`thaw census`. The reports and the starter in testdata/ are the samples of their formats."""

import json

import pytest


@pytest.fixture
def data(root):
    return root / "spec/compat/testdata"


@pytest.fixture
def census(thaw, tmp_path):
    def run(*arguments, status=0):
        thaw("census", *arguments, "--json", "report.json", status=status)
        return json.loads((tmp_path / "report.json").read_text())

    return run


def test_legacy_entries_are_counted_by_backend(census, data):
    report = census(data / "early.yaml", "--cwrap", data / "early.cwrap")
    assert (report["entries"], report["unparsed"], report["cwrap"]) == (6, 0, 2)
    assert report["legacy"] == {"any": 4, "CPU": 3, "CUDA": 3}
    sample = json.loads((data / "census.json").read_text())
    blockers = [schema.pop("blocker") for schema in report["schemas"]]
    assert blockers == [None] * 5 + ["an argument cannot be of type TensorList"]
    assert {key: report[key] for key in sample} == sample


def test_a_cwrap_name_is_migrated_once_its_op_has_both_sides(census, data, tmp_path):
    op = (
        "- {func: '%s(Tensor x) -> Tensor', kind: elementwise, dtypes: int8, dispatch: {CPU: %s}}\n"
    )
    ops = op % ("halve", "{legacy: f(), native: g()}") + op % ("spread", "{legacy: f()}")
    (tmp_path / "ops.yaml").write_text("namespace: t\nops:\n" + ops)
    report = census(data / "early.yaml", "--cwrap", data / "early.cwrap", "--migrated", "ops.yaml")
    assert (report["migrated"], report["not_migrated"]) == (["_th_halve"], ["_th_spread"])


def test_the_text_lists_what_is_left(thaw, data):
    assert thaw("census", data / "early.yaml").stdout.splitlines() == [
        "Still legacy:",
        "  _stitch  CPU, CUDA",
        "  halve    CUDA",
        "  spread   CPU, CUDA",
        "Declarable: 5 of 6 (83.3%). What blocks the rest:",
        "  1  an argument cannot be of type TensorList",
        "6 entries, 4 legacy (CPU 3, CUDA 3), 0 unparsed",
    ]


@pytest.mark.parametrize("name", ["early.yaml", "late.yaml"])
def test_every_schema_is_printed_back_as_it_was(census, data, name):
    lines = (data / name).read_text().splitlines()
    printed = [f"- func: {entry['func']}" for entry in census(data / name)["schemas"]]
    assert printed == [line for line in lines if line.startswith("- func:")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_count_the_same(census, thaw, data, tmp_path, encoding):
    for name in ("early.yaml", "early.cwrap"):
        (tmp_path / f"my {name}").write_text((data / name).read_text(), encoding, newline="\r\n")
    if encoding == "utf-16":
        thaw.mend("census", "my early.yaml", "--cwrap", "my early.cwrap", cause="UTF-16")
    clean = census(data / "early.yaml", "--cwrap", data / "early.cwrap")
    assert census("my early.yaml", "--cwrap", "my early.cwrap") == clean


def test_an_unparsed_entry_is_a_finding_with_its_line(census, tmp_path):
    (tmp_path / "f.yaml").write_text("- func: a() -> ()\n- func: b(Tensor) -> ()\n- dispatch: c\n")
    (tmp_path / "f.cwrap").write_text("\n[[\n  cname: x\n]]\n[[\nname: y\n]]\n")
    report = census("f.yaml", "--cwrap", "f.cwrap", status=1)
    assert (report["entries"], report["cwrap"], report["unparsed"]) == (3, 2, 3)
    places = [error.split(": ")[0] for error in report["errors"]]
    assert places == ["f.yaml:2:17", "f.yaml:3:3", "f.cwrap:3:3"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["allow.yaml"], "expected PyTorch's native_functions.yaml"),
        (["early.yaml", "--cwrap", "late.yaml"], "expected PyTorch's Declarations.cwrap"),
        (["early.yaml", "--cwrap", "open.cwrap"], "open.cwrap:2:1: this [[ has no ]]"),
        (["early.yaml", "--migrated", "starter.yaml"], "--migrated needs --cwrap"),
        (
            ["early.yaml", "--cwrap", "early.cwrap", "--migrated", "late.yaml"],
            "thaw's declarations",
        ),
        (["missing.yaml"], "missing.yaml"),
        (["early.yaml", "--op", "halve"], "--op needs --starter"),
        (["early.yaml", "--op", "halv", "--starter", "s.yaml"], 'did you mean "halve"'),
        (["early.yaml", "--op", "_stitch", "--starter", "s.yaml"], "TensorList"),
        (["late.yaml", "--starter", "s.yaml"], "no op is legacy"),
        (["early.yaml", "--starter", "late.yaml"], "may hold your work"),
    ],
)
def test_bad_input_names_its_cause(thaw, data, tmp_path, arguments, message):
    for path in data.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / "open.cwrap").write_text("\n[[\n  name: x\n")
    assert message in thaw("census", *arguments, status=2).stderr
    assert not (tmp_path / "s.yaml").exists()


def test_the_starter_declares_the_legacy_ops_for_the_generator(thaw, data, tmp_path):
    output = thaw("census", data / "early.yaml", "--starter", "ops.yaml").stdout
    assert "Left out _stitch: " in output
    assert output.endswith("ops.yaml: 3 declared, 1 left out\n")
    assert (tmp_path / "ops.yaml").read_text() == (data / "starter.yaml").read_text()
    thaw("gen", data / "starter.yaml", "--out", "generated")


def test_the_forms_of_a_chosen_op_become_its_variants(thaw, data, tmp_path):
    thaw("census", data / "late.yaml", "--op", "halve_", "--op", "*.dim", "--starter", "ops.yaml")
    thaw("gen", "ops.yaml", "--out", "generated")
    header = (tmp_path / "generated/include/ported/ported.h").read_text()
    for function in (" halve(", " halve_(", " halve_out(", " spread("):
        assert function in header
