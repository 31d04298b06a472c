"""`thaw compat`."""

import json

import pytest

SCALE = "scale(Tensor self, float by, int times=1, *, bool exact=False) -> Tensor"
DECLARATIONS = f"""
namespace: demo
ops:
  - func: {SCALE}
    variants: function, method, out
    kind: elementwise
    dtypes: [float32, float64]
    dispatch:
      CPU: {{legacy: old()}}
      CUDA: {{native: new_gpu()}}
  - func: flip(Tensor self) -> Tensor
    operator: "-"
    kind: elementwise
    dtypes: [int32]
    dispatch: {{CPU: {{native: flip()}}}}
"""
OVERLOAD = "  - {func: 'flip.twice(Tensor self, bool again) -> Tensor', forward: flip(self)}\n"


@pytest.fixture
def data(root):
    return root / "spec/compat/testdata"


@pytest.fixture
def compat(thaw, tmp_path):
    """The report for two paths, or two texts."""

    def run(old, new, *flags):
        paths = []
        for name, given in (("old", old), ("new", new)):
            if isinstance(given, str):
                (tmp_path / name).write_text(given)
            paths.append(name if isinstance(given, str) else given)
        result = thaw("compat", *paths, *flags, "--json", "report.json", status=None)
        assert result.stderr == ""
        report = json.loads((tmp_path / "report.json").read_text())
        assert result.returncode == (0 if report["compatible"] else 1)
        assert all(change["message"] in result.stdout for change in report["breaks"])
        return report

    return run


def kinds(report):
    return [change["kind"] for change in report["breaks"]]


def replaced(text, old, new):
    assert old in text
    return text.replace(old, new)


def test_an_axis_may_not_come_or_go(compat):
    shaped = replaced(DECLARATIONS, "kind: elementwise", "shapes: {self: [..., N], out: [..., N]}")
    with_axis = replaced(shaped, "variants:", "axis: times\n    variants:")
    assert kinds(compat(shaped, with_axis)) == kinds(compat(with_axis, shaped)) == ["axis_changed"]
    assert kinds(compat(DECLARATIONS, with_axis)) == []


def test_the_bundled_ops_keep_their_promises(thaw, root):
    thaw("compat", root / "spec/compat/baseline.yaml", root / "ops")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("func: flip(", "func: turn(", ["op_removed"]),
        ("func: flip(", "func: flip.v2(", ["overload_removed"]),
        ("method, out", "out", ["form_removed"]),
        ('operator: "-"', "", ["form_removed"]),
        ("[float32, float64]", "[float64]", ["dtype_removed"] * 2),
        ("legacy: old()", "legacy: {float32: old()}", ["dtype_removed"]),
        ("CUDA: {native: new_gpu()}", "", ["backend_removed"]),
        ("namespace: demo", "namespace: other", ["namespace_changed"]),
        ("dtypes: [int32]", "dtypes: [int32]\n    types: {out: int64}", ["result_changed"]),
        ("float by", "float factor", ["argument_renamed"]),
        ("float by, ", "", ["argument_removed"]),
        ("float by", "int by", ["argument_retyped"]),
        (
            "Tensor self, float by",
            "Tensor self, Tensor mask, float by",
            ["arguments_reordered", "argument_added"],
        ),
        ("int times=1", "int skip=0, int times=1", ["arguments_reordered"]),
        ("int times=1, *", "*, int times=1", ["argument_keyword_only"]),
        ("times=1", "times=2", ["default_changed"]),
        ("times=1", "times", ["default_changed"]),
        ("scale(Tensor self", "scale(Tensor(a!) self", ["alias_changed"]),
        # Callers notice none of these.
        ("exact=False", "exact=False, int seed=0", []),
        ("float by", "float? by=None", []),
        ("*, bool", "bool", []),
        ("method, out", "method, inplace, out", []),
        ("[float32, float64]", "[half, double, float]", []),
        ("legacy: old()", "native: rewritten()", []),
    ],
)
def test_a_change_to_a_declaration(compat, old, new, expected):
    assert kinds(compat(DECLARATIONS, replaced(DECLARATIONS, old, new))) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(int a, int b) -> ()", "(int b, int a) -> ()", ["arguments_reordered"]),
        ("(int a) -> ()", "(int a, int b) -> ()", ["argument_added"]),
        ("(int? a) -> ()", "(int a) -> ()", ["argument_retyped"]),
        ("(Tensor(a) x) -> Tensor(a)", "(Tensor x) -> Tensor", ["alias_changed"] * 2),
        ("() -> Tensor", "() -> (Tensor, Tensor)", ["result_changed"]),
        ("() -> (Tensor a, int b)", "() -> (Tensor c, int b)", ["result_changed"]),
        ("(str s='a b') -> ()", "(str s='ab') -> ()", ["default_changed"]),
        ("(int n=9007199254740993) -> ()", "(int n=9007199254740992) -> ()", ["default_changed"]),
        (
            "(float e=1e-05, int[] d=[0,1]) -> void",
            "(float e=0.00001, SymInt[] d=[0, 1]) -> ()",
            [],
        ),
        ("(str s='a') -> Tensor", '(str s="a") -> (Tensor named)', []),
        ("(Tensor?(a!) x) -> ()", "(Tensor(a!)? x) -> ()", []),
        ("(*, Tensor(a!) out) -> ()", "(*, int n=0, Tensor(a!) out) -> ()", []),
    ],
)
def test_a_change_to_one_of_pytorchs_schemas(compat, old, new, expected):
    assert kinds(compat(f"- func: f{old}", f"- func: f{new}")) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("types: {out: {int32: int64}}", "", ["result_changed"]),
        ("", "types: {out: {int32: int64}}", ["result_changed"]),
        ("types: {out: {int32: int64}}", "types: {out: int64}", []),
        ("promotion: common", "", ["promotion_changed"]),
        ("promotion: common", "promotion: floating", ["promotion_changed"]),
        ("", "promotion: common", []),
    ],
)
def test_a_change_to_the_dtypes_that_a_call_takes_or_gives(compat, old, new, expected):
    assert kinds(compat(f"{DECLARATIONS}    {old}\n", f"{DECLARATIONS}    {new}\n")) == expected


def test_an_overload_that_forwards_has_the_kernels_of_its_op(compat):
    both = DECLARATIONS + OVERLOAD
    assert kinds(compat(DECLARATIONS, both)) == []
    assert kinds(compat(both, DECLARATIONS)) == ["overload_removed"]
    report = compat(both, replaced(both, "[int32]", "[int64]"))
    assert [change["name"] for change in report["breaks"]] == ["flip", "flip.twice"]


def test_an_op_may_move_between_the_files_of_a_folder(compat, tmp_path):
    folder = tmp_path / "my ops"
    folder.mkdir()
    first, second = DECLARATIONS.split("  - func: flip")
    (folder / "a.yaml").write_text(first)
    assert kinds(compat(DECLARATIONS, folder)) == ["op_removed"]
    (folder / "b.yml").write_text("namespace: demo\nops:\n  - func: flip" + second)
    assert kinds(compat(DECLARATIONS, folder)) == []


def test_nameless_overloads_are_matched_by_their_arguments(compat, data):
    early = (data / "early.yaml").read_text()
    assert kinds(compat(early, early)) == []
    assert kinds(compat(early, data / "late.yaml")) == ["op_removed"]
    [change] = compat(early, replaced(early, "spread(Tensor self) ", "gone(Tensor self) "))[
        "breaks"
    ]
    assert (change["kind"], change["old"]) == ("overload_removed", "spread(Tensor self) -> Tensor")


def test_a_structured_op_has_the_backends_of_its_delegate(compat, data):
    late = (data / "late.yaml").read_text()
    report = compat(late, replaced(late, "CPU, CUDA: halve_out", "CPU: halve_out"))
    assert kinds(report) == ["backend_removed"] * 3


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("AS_REAL(2)", "2", []),
        ("cpu_half: True", "", ["dtype_removed"] * 2),
        ("long dim", "long axis", ["argument_renamed"]),
        ('"false"', '"true"', ["default_changed"]),
        ("[CUDA]", "[CPU]", ["backend_removed"]),
    ],
)
def test_a_change_to_a_cwrap_file(compat, data, old, new, expected):
    cwrap = (data / "early.cwrap").read_text()
    assert kinds(compat(cwrap, replaced(cwrap, old, new))) == expected


@pytest.mark.parametrize(("today", "allowed"), [("2020-09-01", True), ("2020-09-02", False)])
def test_an_allowance_holds_through_its_last_day(compat, data, today, allowed):
    texts = [(data / name).read_text() for name in ("early.yaml", "late.yaml")]
    report = compat(*texts, "--allow", data / "allow.yaml", "--today", today)
    assert (report["compatible"], report["breaks"][0]["allowed"]) == (allowed, allowed)
    if allowed:
        sample = json.loads((data / "compat.json").read_text())
        assert {key: report[key] for key in sample} == sample


def test_an_allowance_covers_only_what_it_names(compat, tmp_path):
    (tmp_path / "allow.yaml").write_text(
        "- {name: f, reason: old, expires: 2001-01-01}\n"
        "- {name: f, reason: new, expires: 9999-01-01}\n"
        "- {name: g.a, reason: one overload, expires: 9999-01-01}\n"
    )
    old = "".join(f"- func: {name}() -> ()\n" for name in ("f.a", "ff", "g.a", "g.b"))
    report = compat(old, "[]", "--allow", "allow.yaml")
    assert [change["allowed"] for change in report["breaks"]] == [True, False, True, False]


def test_every_mistake_in_an_allow_list_is_reported(thaw, data, tmp_path):
    (tmp_path / "allow.yaml").write_text(
        "- {name: a, expires: 2030-01-01}\n"
        "- {name: b, reason: r, expires: 2030-02-30}\n"
        "- {name: c, reason: r, expiry: 2030-01-01}\n"
    )
    late = data / "late.yaml"
    lines = thaw("compat", late, late, "--allow", "allow.yaml", status=2).stderr.splitlines()
    for number, (line, word) in enumerate(zip(lines, ["reason", "YYYY", "expires"], strict=True)):
        assert line.startswith(f"allow.yaml:{number + 1}:")
        assert word in line


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (DECLARATIONS, [], "must be of one kind"),
        ("- func: f(", [], "new:1:"),
        ("[]", ["--today", "tomorrow"], "YYYY-MM-DD"),
        ("format: 2", ["--allow", "new"], "format 2 is newer than this thaw"),
    ],
)
def test_bad_input_names_its_cause(thaw, data, tmp_path, text, flags, message):
    (tmp_path / "new").write_text(text)
    assert message in thaw("compat", data / "late.yaml", "new", *flags, status=2).stderr
