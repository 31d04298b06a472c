"""thaw.check, and the command that comes with the package."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest
import thaw

KERNELS = """
import numpy as np
from helpers import SCALE

def old(x, alpha): return x * np.float32(alpha)
def new(x, alpha): return SCALE * np.float32(alpha) * x
def truth(x, alpha):
    assert x.dtype == np.float64
    return x * alpha
"""
OPS = """
namespace: demo
ops:
  - func: scale(Tensor x, float alpha=2) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-100, 100], alpha: [1, 4], x.numel: [0, 300]}
    reference: {python: "kernels.py:truth"}
    contract: {ulp: 2}
    dispatch:
      CPU: {legacy: {python: "kernels.py:old"}, native: {python: "kernels.py:new"}}
"""
NO_COMPILER = "import os; os.environ['PATH'] = ''\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "kernels.py").write_text(KERNELS)
    (tmp_path / "helpers.py").write_text("SCALE = 1\n")
    (tmp_path / "ops.yaml").write_text(OPS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THAW_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return tmp_path


def declare(**keys):
    op = {"kind": "elementwise", "dtypes": [np.float32], "domain": {"x.numel": [0, 300]}}
    return {"namespace": "demo", "ops": [{"func": "f(Tensor x) -> Tensor", **op, **keys}]}


def command(*arguments):
    code = f"import sys; sys.path[0] = {thaw.__path__[0] + '/..'!r}; import thaw.__main__"
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=False
    )


def test_python_functions_are_checked_with_no_compiler(folder, fresh_python):
    code = (
        NO_COMPILER
        + "import thaw; r = thaw.check('ops.yaml'); print(r.passed, r.results[0].verdict)"
    )
    assert fresh_python(code) == "True match"


def test_a_report_is_stale_once_an_imported_file_changes(folder):
    before = thaw.check("ops.yaml")
    (folder / "helpers.py").write_text("SCALE = 1.001\n")
    after = thaw.check(folder / "ops.yaml", json="report.json")
    assert (before.passed, after.passed) == (True, False)
    assert before.json.build != after.json.build
    assert json.loads((folder / "report.json").read_text()) == after.json
    assert "native_wrong" in str(after)
    assert command("replay", after.findings[0].case).returncode == 1
    x, alpha = thaw.load_case(after.findings[0].case)
    assert (x.dtype, type(alpha)) == (np.float32, float)


def test_a_binding_may_be_a_callable_and_each_candidate_has_a_row(folder):
    sides = {
        "legacy": np.negative,
        "candidates": {"good": lambda x: x * -1, "bad": lambda x: -abs(x)},
    }
    report = thaw.check(declare(reference="-x", dispatch={"CPU": sides}))
    assert [(row.candidate, row.verdict) for row in report.results] == [
        ("good", "match"),
        ("bad", "native_wrong"),
    ]
    names = {}
    exec(report.findings[0].reproducer, names)
    assert np.signbit(names["x"]).any()


def test_the_truth_is_computed_once_for_all_candidates(folder):
    def count_for(candidates):
        def truth(x):
            with (folder / "calls").open("ab") as file:
                file.write(b".")
            return -x

        (folder / "calls").write_bytes(b"")
        sides = {"legacy": np.negative, "candidates": dict.fromkeys(candidates, np.negative)}
        thaw.check(declare(reference=truth, dispatch={"CPU": sides}), blind=True).assert_passed()
        return (folder / "calls").stat().st_size

    assert count_for(["a", "b", "c"]) < 1.5 * count_for(["a"])


def test_a_reference_that_is_slow_to_start_gets_every_case(folder):
    started = []

    def truth(x):
        while not started and time.process_time() < 1:
            pass
        started.append(True)
        return -x

    [row] = thaw.check(declare(reference=truth, dispatch={"CPU": {"native": np.negative}})).results
    assert row.verdict == "match"
    assert not any("slow" in remark for remark in row.remarks)


def test_a_dict_may_mix_c_and_python_and_its_paths_start_here(folder):
    (folder / "neg.h").write_text("static inline float neg(float x) { return -x; }\n")
    declarations = declare(
        reference="-x", dispatch={"CPU": {"legacy": np.negative, "native": "out = neg(x.value)"}}
    )
    thaw.check({"c_includes": ["neg.h"], **declarations}, blind=True).assert_passed()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kernels.py:new", "kernels.py:knew", "ops.yaml:11:.* has no attribute 'knew'"),
        ("kernels.py:new", "colonels.py:new", "there is no file .*colonels.py"),
        ('kernels.py:new"', 'kernels.py:new", arrays: cupy', "kind of array"),
    ],
)
def test_a_bad_binding_is_named(folder, old, new, message):
    (folder / "ops.yaml").write_text(OPS.replace(old, new))
    with pytest.raises(thaw.Error, match=message):
        thaw.check("ops.yaml")


def test_a_mistake_in_a_dict_shows_its_line(folder):
    with pytest.raises(thaw.Error, match=r"(?s)sinn.*in reference: sinn\(x\)"):
        thaw.check(declare(reference="sinn(x)", dispatch={"CPU": {"native": np.sin}}))
    with pytest.raises(thaw.Error, match="--sede"):
        thaw.check("ops.yaml", sede=1)


def test_the_command_has_every_verb_and_the_bundled_ops(folder):
    verbs = command("--help").stdout
    assert all(
        f"  {verb} " in verbs
        for verb in ("check", "bench", "promote", "status", "merge", "gen", "init")
    )
    assert command("check", "--op", "neg", "--dtype", "int8", "--backend", "cpu").returncode == 0
