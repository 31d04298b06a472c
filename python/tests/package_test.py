"""The wheel as a package."""

import ast
import base64
import csv
import email
import hashlib
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import thaw

PACKAGE = Path(thaw.__file__).parent
EXTENSION = PACKAGE / "_core.abi3.so"


def output(*command, env=None):
    return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_it_installs_and_runs_in_a_clean_environment(wheel, tmp_path):
    venv.create(tmp_path, symlinks=True)
    python = tmp_path / "bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python]
    output(*pip, "install", "--no-index", "--no-cache-dir", "--root-user-action=ignore", wheel)
    code = "import array, thaw; print(thaw.log2(array.array('f', [8])))"
    assert output(python, "-I", "-c", code, env={}) == "thaw.Tensor([3.0], dtype=float32)\n"
    assert thaw.__version__ in output(tmp_path / "bin/thaw", "--version", env={})


def test_it_needs_only_the_systems_libraries_and_its_own():
    assert set(re.findall(r"path: \[(.*)\]", output("readelf", "-d", EXTENSION))) == {
        "$ORIGIN/_engine"
    }
    needs = output("ldd", EXTENSION, *PACKAGE.glob("_engine/thaw*"))
    found = re.findall(r"=> (.*?)(?: \(0x|$)", needs, re.MULTILINE)
    assert found
    assert [path for path in found if not path.startswith(("/lib", "/usr/lib", str(PACKAGE)))] == []


def test_only_the_entry_point_is_exported():
    assert output("nm", "-D", "--defined-only", "-j", EXTENSION).split() == ["PyInit__core"]


def test_the_metadata_is_true(wheel):
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    info = f"thaw-{thaw.__version__}.dist-info"
    rows = list(csv.reader(files.pop(f"{info}/RECORD").decode().splitlines()))
    assert rows.pop() == [f"{info}/RECORD", "", ""]
    assert {name for name, _, _ in rows} == set(files)
    for name, digest, size in rows:
        assert int(size) == len(files[name])
        recorded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert recorded == hashlib.sha256(files[name]).digest()

    tag = email.message_from_bytes(files[f"{info}/WHEEL"])["Tag"]
    assert wheel.name == f"thaw-{thaw.__version__}-{tag}.whl"
    assert tag.startswith("cp312-abi3-manylinux_2_")
    licences = email.message_from_bytes(files[f"{info}/METADATA"]).get_all("License-File")
    for package in (
        "cloudpickle",
        "libhwy",
        "libgomp",
        "mpfr",
        "nanobind",
        "nlohmann_json",
        "sleef",
    ):
        assert f"{package}.txt" in licences
    assert all(files[f"{info}/licenses/{name}"] for name in licences)


def test_the_stub_lists_exactly_what_is_there():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def defined(body):
        return {n.name: n for n in body if isinstance(n, ast.FunctionDef | ast.ClassDef)}

    assert (PACKAGE / "py.typed").is_file()
    stub = defined(ast.parse((PACKAGE / "_core.pyi").read_text()).body)
    assert public(stub) | {
        "Library",
        "Report",
        "check",
        "compare",
        "cuda",
        "load",
        "load_case",
        "route",
    } == public(dir(thaw))
    assert public(defined(stub["Tensor"].body)) == public(dir(thaw.Tensor))
    assert {"log2", "log2_", "var"} <= set(stub)
